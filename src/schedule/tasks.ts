// This runs cold over many thousands of steps, so it allocates little and keeps to small integers.
import { dependencyOrder } from "../plan/graph.ts";
import type { Plan, Step } from "../plan/plan.ts";
import { toDayNumber, weekdayOfNumber } from "../time/day.ts";
import type { Week } from "../time/week.ts";

export const ALWAYS = -(2 ** 30 - 1);

/** An open step while it is being scheduled. Days are day numbers. */
export interface Task {
  plan: Plan;
  step: Step;
  /** The plan's id and the step's place in it, which decide between equals. */
  age: number;
  rank: number;
  /** The work-clock reading by which it must be finished for every date to hold. */
  due: number;
  /** The first day that the prerequisites settled so far allow. */
  ready: number;
  wait: number;
  /** How many prerequisites are not yet placed. */
  waiting: number;
  dependents: Task[];
  /** Its fixed date, or NEVER. */
  fixed: number;
  left: number;
  /** The first and last day that it is worked on. NEVER until it is placed. */
  first: number;
  last: number;
  /** Each day's share, if it is split. */
  pieces: [day: number, minutes: number][] | undefined;
}

/** What a finished step leaves for those after it: open steps to wait for, and a day. */
interface Finished {
  open: Task[];
  day: number;
}

/** A plan's open steps with their links and due times. `created` is the day the plan was made. */
export function tasksOf(plan: Plan, created: number, clock: WorkClock): Task[] {
  const steps = plan.steps ?? [];
  const order = inOrder(steps);
  const settled = new Map<number, Task | Finished>();
  const tasks: Task[] = [];
  let hasDates = plan.deadline !== undefined;
  for (let at = 0; at < order.length; at++) {
    const step = order[at]!;
    const open: Task[] = [];
    let day = ALWAYS;
    for (let link = 0; link < step.after.length; link++) {
      const before = settled.get(step.after[link]!);
      if (before === undefined) continue;
      if ("step" in before) open.push(before);
      else {
        open.push(...before.open);
        day = Math.max(day, before.day);
      }
    }
    if (step.status === "open") {
      const task = newTask(plan, step, order === steps ? at : steps.indexOf(step));
      task.waiting = open.length;
      task.ready =
        task.wait > 0 && day === ALWAYS && open.length === 0
          ? created + task.wait
          : day + task.wait;
      for (let link = 0; link < open.length; link++) open[link]!.dependents.push(task);
      hasDates ||= task.fixed !== NEVER;
      tasks.push(task);
      settled.set(step.id, task);
    } else if (step.status === "done") {
      settled.set(step.id, {
        open: [],
        day: step.finishedOn ? toDayNumber(step.finishedOn) : created,
      });
    } else {
      // A skipped step drops out, and whatever needed it needs its prerequisites.
      settled.set(step.id, { open: [...new Set(open)], day });
    }
  }
  if (hasDates)
    setDueTimes(tasks, plan.deadline === undefined ? NEVER : toDayNumber(plan.deadline), clock);
  return tasks;
}

/** Nearly always the order written. A cycle comes only from a hand edit; its links ahead are ignored. */
function inOrder(steps: Step[]): Step[] {
  const isWritten = steps.every(
    ({ id, after }, at) => id === at + 1 && after.every((other) => other < id),
  );
  if (isWritten) return steps;
  const { ordered, stuck } = dependencyOrder(steps);
  return ordered.concat(stuck);
}

function newTask(plan: Plan, step: Step, rank: number): Task {
  return {
    plan,
    step,
    age: plan.id,
    rank,
    due: NEVER,
    ready: ALWAYS,
    wait: step.waitDays ?? 0,
    waiting: 0,
    dependents: [],
    fixed: step.on === undefined ? NEVER : toDayNumber(step.on),
    left: step.minutes,
    first: NEVER,
    last: NEVER,
    pieces: undefined,
  };
}

/** Works back from the dates: first along prerequisites, then because one person does it all. */
function setDueTimes(tasks: Task[], deadline: number, clock: WorkClock): void {
  const end = clock.endOf(deadline);
  for (let at = tasks.length - 1; at >= 0; at--) {
    const task = tasks[at]!;
    task.due = task.fixed === NEVER ? end : clock.endOf(task.fixed);
    for (let link = 0; link < task.dependents.length; link++) {
      const { due, left, wait, fixed } = task.dependents[link]!;
      if (due === NEVER) continue;
      task.due = Math.min(task.due, due - left);
      if (wait > 0)
        task.due = Math.min(
          task.due,
          clock.endOf((fixed === NEVER ? clock.dayAt(due - left) : fixed) - wait),
        );
    }
  }
  let nextStart = NEVER;
  for (const task of tasks.toSorted((a, b) => byUrgency(b, a))) {
    if (task.due === NEVER) continue;
    task.due = Math.min(task.due, nextStart);
    nextStart = task.due - task.left;
  }
}

/** Least slack first; without dates, the older plan, in the order written. */
export function byUrgency(a: Task, b: Task): number {
  return a.due - b.due || a.age - b.age || a.rank - b.rank;
}

/** Later than any day or reading. Unlike Infinity, the engine holds it as a small integer. */
export const NEVER = 2 ** 30 - 1;

/** Time counted in free minutes from the start of today, so that slack is a subtraction. */
export interface WorkClock {
  /** The reading when a day's free time is used up. */
  endOf: (day: number) => number;
  /** The day on which the minute that starts at this reading is worked. */
  dayAt: (reading: number) => number;
}

export function workClock(week: Week, today: number): WorkClock {
  let weekly = 0;
  const sums = week.map((_, offset) => (weekly += week[weekdayOfNumber(today + offset)]!));
  return {
    endOf(day) {
      if (day === NEVER) return NEVER;
      const weeks = Math.floor((day - today) / 7);
      return Math.min(weeks * weekly + sums[day - today - weeks * 7]!, NEVER - 1);
    },
    dayAt(reading) {
      const weeks = Math.floor(reading / weekly);
      return today + weeks * 7 + sums.findIndex((sum) => sum > reading - weeks * weekly);
    },
  };
}
