import { isActive, type Plan, type Step, totalMinutes } from "../plan/plan.ts";
import { type Day, dayOf, fromDayNumber, toDayNumber, weekdayOfNumber } from "../time/day.ts";
import type { Week } from "../time/week.ts";
import { place } from "./place.ts";
import { ALWAYS, NEVER, type Task, tasksOf, workClock } from "./tasks.ts";

/** A week's natural gap, with room to spare. */
const IDLE_DAYS = 10;

/** A step, or a piece of one, on a day. */
export interface Slot {
  plan: Plan;
  step: Step;
  date: Day;
  minutes: number;
}

/** Why a plan needs attention, and by how many days. */
export type Trouble = { plan: Plan; days: number } & (
  | { kind: "deadline"; date: Day }
  | { kind: "fixed-date" | "clash"; date: Day; step: Step }
  | { kind: "missed"; date: Day; step: Step; daysPastDeadline: number }
  | { kind: "idle" }
);

export interface Schedule {
  /** When a step is worked on. Empty for one that is finished or not in an active plan. */
  slotsOf: (step: Step) => Slot[];
  /** The work of the first day from today that has any, in the order to do it. */
  nextDay: Slot[];
  /** At most one for each plan. */
  troubles: Trouble[];
  spentToday: number;
}

/** Puts the open steps of all active plans into one weekly budget. Nothing else affects it. */
export function schedule(plans: Plan[], week: Week, today: Day, timeZone?: string): Schedule {
  const start = toDayNumber(today);
  const clock = workClock(week, start);
  const { spentToday, lastFinished } = recentWork(plans, today);
  const all: Task[] = [];
  const active = plans.filter(isActive).map((plan) => {
    const created = toDayNumber(dayOf(new Date(plan.timestamp * 1000), timeZone));
    const tasks = tasksOf(plan, created, clock);
    tasks.forEach((task) => all.push(task));
    const couldStart = tasks.reduce(
      (day, { waiting, fixed, ready }) =>
        waiting > 0 ? day : Math.min(day, fixed === NEVER ? ready : fixed),
      NEVER,
    );
    return {
      plan,
      tasks,
      idleSince: Math.max(
        couldStart,
        created,
        lastFinished,
        plan.revisedOn ? toDayNumber(plan.revisedOn) : ALWAYS,
      ),
    };
  });
  const placed = place(all, week, start, spentToday);

  const firstDay = placed.reduce(
    (day, { first }) => (first >= start && first < day ? first : day),
    NEVER,
  );
  const nextDay = placed.filter(({ first }) => first === firstDay).map((task) => slots(task)[0]!);
  const overbooked = overbookedDays(all, week);
  const upNext = new Set(nextDay.map(({ plan }) => plan));
  const troubles = active.flatMap(({ plan, tasks, idleSince }): Trouble[] => {
    const trouble = dateTrouble(plan, tasks, start);
    if (trouble) return [trouble];
    const clash =
      overbooked.size > 0 ? tasks.find(({ fixed }) => overbooked.has(fixed)) : undefined;
    if (clash) return [{ plan, kind: "clash", step: clash.step, date: clash.step.on!, days: 0 }];
    const days = start - idleSince;
    return days >= IDLE_DAYS && upNext.has(plan) && plan.timestamp > 0
      ? [{ plan, kind: "idle", days }]
      : [];
  });

  let bySteps: Map<Step, Task> | undefined;
  const slotsOf = (step: Step): Slot[] => {
    const task = (bySteps ??= new Map(placed.map((each) => [each.step, each]))).get(step);
    return task ? slots(task) : [];
  };
  return { slotsOf, nextDay, troubles, spentToday };
}

function recentWork(plans: Plan[], today: Day): { spentToday: number; lastFinished: number } {
  let spentToday = 0;
  let last = "";
  for (const { steps } of plans) {
    steps?.forEach(({ status, finishedOn = "", minutes }) => {
      if (status === "done" && finishedOn === today) spentToday += minutes;
      if (status !== "open" && finishedOn > last) last = finishedOn;
    });
  }
  return { spentToday, lastFinished: last ? toDayNumber(last) : ALWAYS };
}

function slots({ plan, step, first, pieces = [[first, step.minutes]] }: Task): Slot[] {
  return pieces.map(([day, minutes]) => ({ plan, step, date: fromDayNumber(day), minutes }));
}

/** The days on which the fixed steps of several plans together take more than is free. */
function overbookedDays(tasks: Task[], week: Week): Set<number> {
  const days = new Map<number, Task[]>();
  for (const task of tasks.filter(({ fixed }) => fixed !== NEVER)) {
    if (!days.get(task.fixed)?.push(task)) days.set(task.fixed, [task]);
  }
  const isOverbooked = ([day, fixed]: [number, Task[]]): boolean =>
    fixed.some(({ plan }) => plan !== fixed[0]!.plan) &&
    totalMinutes(fixed.map(({ step }) => step)) > week[weekdayOfNumber(day)]!;
  return new Set([...days].filter(isOverbooked).map(([day]) => day));
}

function dateTrouble(plan: Plan, tasks: Task[], today: number): Trouble | undefined {
  const end = tasks.reduce((day, { last }) => Math.max(day, last), ALWAYS);
  const daysPastDeadline =
    plan.deadline === undefined ? 0 : Math.max(end - toDayNumber(plan.deadline), 0);
  const late = tasks.find(({ fixed, ready }) => fixed < today || ready > fixed);
  if (late) {
    const { step, fixed, ready } = late;
    return fixed < today
      ? { plan, kind: "missed", step, date: step.on!, days: today - fixed, daysPastDeadline }
      : { plan, kind: "fixed-date", step, date: step.on!, days: ready - fixed };
  }
  return daysPastDeadline > 0
    ? { plan, kind: "deadline", date: plan.deadline!, days: daysPastDeadline }
    : undefined;
}
