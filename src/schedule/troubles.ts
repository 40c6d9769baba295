// The dates that cannot be met, one for each plan.
import type { Plan, Step } from "../plan/plan.ts";
import type { Day } from "../time/day.ts";
import { MINUTES_PER_DAY } from "../time/week.ts";
import type { Job } from "./choose.ts";
import { totalOf } from "./diary.ts";
import type { Workload } from "./place.ts";
import type { Attempt } from "./search.ts";
import { NEVER, numberOf, soonestEnd, type Task } from "./tasks.ts";

/** On the day of an event, people find this much more time than they usually have. */
const MOST_OVERTIME = 4 * 60;

/** Why a plan needs attention. */
export type Trouble = {
  plan: Plan;
  date: Day;
  /** How late it would be, or how long ago a step was missed. */
  days: number;
  /** The work that does not fit. 0 if more free time would not help. */
  minutes: number;
} & (
  | { kind: "deadline" }
  | { kind: "fixed-date"; step: Step }
  /** `others` were missed too. */
  | { kind: "missed"; step: Step; others: Step[] }
  /** `other` is at the same time. */
  | { kind: "clash"; step: Step; other: { plan: Plan; step: Step } }
);

/** `minute` is the time of day. */
export function troublesOf(workload: Workload, attempt: Attempt, minute: number): Trouble[] {
  const clashes = clashesOf(workload);
  return workload.plans
    .flatMap(({ tasks }) => {
      const { plan } = tasks[0]!;
      const late = attempt.late.get(plan);
      const trouble =
        missed(tasks, workload.setting.today) ??
        (late && behind(tasks, late, workload, attempt, minute)) ??
        clashes.get(plan);
      return trouble ? [trouble] : [];
    })
    .toSorted((a, b) => a.plan.id - b.plan.id);
}

function missed(tasks: Task[], today: number): Trouble | undefined {
  const [first, ...rest] = tasks.filter(({ fixed, step }) => step.on && fixed < today);
  if (!first) return undefined;
  const { plan, step, fixed } = first;
  const others = rest.map((task) => task.step);
  return { plan, kind: "missed", step, others, date: step.on!, days: today - fixed, minutes: 0 };
}

function behind(
  tasks: Task[],
  late: Job[],
  workload: Workload,
  { jobs }: Attempt,
  minute: number,
): Trouble | undefined {
  const { plan } = tasks[0]!;
  const { today, horizon } = workload.setting;
  const deadline = numberOf(plan.deadline, NEVER);
  const isBlocked = isTooSlow(tasks, today) && deadline >= today;
  const eventOf = ({ task }: Job): Task | undefined => {
    if (task.step.on) return task;
    return task.event && (task.event.fixed <= deadline || task.due < deadline)
      ? task.event
      : undefined;
  };
  const events = new Set(late.flatMap((job) => eventOf(job) ?? []));
  for (const event of [...events].toSorted((a, b) => a.fixed - b.fixed)) {
    const short = shortfall(late.filter((job) => eventOf(job) === event));
    const delay = Math.min(jobs[event.index]!.ready, horizon) - event.fixed;
    const overtime = Math.min((event.at ?? MINUTES_PER_DAY) - minute, MOST_OVERTIME);
    if (event.fixed === today && delay <= 0 && short <= overtime) continue;
    const days = Math.max(delay, daysToMakeUp(short, event.fixed, workload));
    const { step } = event;
    return { plan, kind: "fixed-date", step, date: step.on!, days, minutes: isBlocked ? 0 : short };
  }
  const rest = late.filter((job) => !eventOf(job));
  if (rest.length === 0 || !plan.deadline) return undefined;
  const end = rest.reduce((day, job) => Math.max(day, Math.min(job.end, horizon)), deadline + 1);
  const minutes = isBlocked ? 0 : shortfall(rest);
  return { plan, kind: "deadline", date: plan.deadline, days: end - deadline, minutes };
}

/** Work that is late before a wait makes all after it late, so the two are not added up. */
function shortfall(late: Job[]): number {
  const byDue = new Map<number, number>();
  for (const { task, short } of late) byDue.set(task.due, (byDue.get(task.due) ?? 0) + short);
  return Math.max(...byDue.values());
}

/** Whether waits and first days alone miss a date, however much time is free. */
function isTooSlow(tasks: Task[], today: number): boolean {
  const soonest = new Map<Task, number>();
  return tasks.some((task) => {
    const day = task.needs.reduce(
      (latest, { task: before, wait }) =>
        Math.max(latest, Math.max(soonest.get(before)!, soonestEnd(before, task)) + wait),
      Math.max(task.earliest, task.waitsUntil, today),
    );
    soonest.set(task, day);
    return day > task.due && !task.step.repeat;
  });
}

function daysToMakeUp(minutes: number, date: number, { diary, setting }: Workload): number {
  const needed = diary.roomUntil(date) + minutes;
  let day = date + 1;
  while (day < setting.horizon && diary.roomUntil(day) < needed) day++;
  return day - date;
}

/** Events of different plans whose times overlap. */
function clashesOf({ plans, diary, setting }: Workload): Map<Plan, Trouble> {
  const clashes = new Map<Plan, Trouble>();
  const note = ({ plan, step }: Task, other: Task): void => {
    if (clashes.has(plan)) return;
    const named = { plan: other.plan, step: other.step };
    clashes.set(plan, {
      plan,
      kind: "clash",
      step,
      other: named,
      date: step.on!,
      days: 0,
      minutes: 0,
    });
  };
  const isTimed = ({ at, fixed }: Task): boolean =>
    at !== undefined && fixed >= setting.today && fixed !== NEVER;
  const days = new Set(
    plans.flatMap(({ tasks }) => tasks.filter(isTimed).map(({ fixed }) => fixed)),
  );
  for (const day of [...days].toSorted((a, b) => a - b)) {
    const events = diary
      .fixedOn(day)
      .filter(isTimed)
      .toSorted((a, b) => a.at! - b.at!);
    const endOf = (task: Task): number => task.at! + task.minutes;
    let running = events[0]!;
    for (const event of events.slice(1)) {
      if (event.at! < endOf(running) && event.plan !== running.plan) {
        note(running, event);
        note(event, running);
      }
      if (endOf(event) > endOf(running)) running = event;
    }
  }
  return clashes;
}

/** The most that a new plan could have of these days, with every other date still met. */
export function spareTime({ plans, diary, setting }: Workload, from: number, to: number): number {
  const dated = plans
    .flatMap(({ tasks }) => tasks)
    .filter(({ due, fixed, step }) => due <= setting.horizon && fixed === NEVER && !step.repeat)
    .toSorted((a, b) => a.due - b.due);
  const confined = dated.filter(({ earliest, due }) => earliest >= from && due <= to);
  let spare = diary.roomUntil(to) - diary.roomUntil(from - 1) - totalOf(confined);
  let used = 0;
  for (const { due, minutes } of dated) {
    used = Math.min(used + minutes, diary.roomUntil(due));
    if (due >= from) spare = Math.min(spare, diary.roomUntil(Math.max(due, to)) - used);
  }
  return Math.max(spare, 0);
}
