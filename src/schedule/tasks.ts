// Turns a plan into tasks: its open steps, linked, each with the days between which it belongs.
// Nothing here depends on how much has been done, so these days hold from one run to the next.
import { dependencyOrder } from "../plan/graph.ts";
import { isOpen, type Plan, type Step } from "../plan/plan.ts";
import { type Day, toDayNumber, WEEKDAY_KEYS, weekdayOfNumber } from "../time/day.ts";
import type { Pace } from "./pace.ts";

/** Later and earlier than any day. Unlike Infinity, the engine holds them as small integers. */
export const NEVER = 2 ** 30 - 1;
export const ALWAYS = -NEVER;
export const EVERY_DAY = 0b111_1111;

/** What is set aside for a step that has used up its estimate and is still open. */
const LAST_SITTING = 15;

/** An open step. Days are day numbers, and times are minutes after midnight. */
export interface Task {
  plan: Plan;
  step: Step;
  /** Its place among all tasks, which decides between equals. Prerequisites come first. */
  index: number;
  /** What is left of it, or one session, at the user's pace. */
  minutes: number;
  /** A bit for each weekday that it may fall on, Monday lowest. */
  weekdays: number;
  needs: Link[];
  leadsTo: Link[];
  /** The day of an event, or of what must be done on an event's day. Otherwise NEVER. */
  fixed: number;
  at: number | undefined;
  /** The first day that its own keys and those of its prerequisites allow. */
  earliest: number;
  /** The first day that finished prerequisites and the wait after them allow. */
  waitsUntil: number;
  /** The last day on which it is in time. For a routine, its last day. */
  due: number;
  /** The first event that it leads to. */
  event: Task | undefined;
}

export interface Link {
  task: Task;
  wait: number;
}

/** What tasks are made from, beside their plan. */
export interface Setting {
  today: number;
  horizon: number;
  pace: Pace;
  /** The day a plan was made. */
  madeOn: (plan: Plan) => number;
  freeOn: (day: number) => number;
  /** The free minutes of each usual weekday, Monday first. */
  usual: number[];
  usualOn: (day: number) => number;
}

export const isOn = (weekdays: number, day: number): boolean =>
  (weekdays & (1 << weekdayOfNumber(day))) !== 0;

export const numberOf = (day: Day | undefined, otherwise: number): number =>
  day === undefined ? otherwise : toDayNumber(day);

export const minuteOf = (time: string | undefined): number | undefined =>
  time === undefined ? undefined : Number(time.slice(0, 2)) * 60 + Number(time.slice(3));

/** The day of the event that a task leads to, or else its plan's deadline. */
export const dateOf = ({ event, plan }: Task): number =>
  event?.fixed ?? numberOf(plan.deadline, NEVER);

/** The day from which a plan runs. */
export const startOf = (plan: Plan, { madeOn }: Setting): number =>
  Math.max(madeOn(plan), numberOf(plan.start, ALWAYS));

/** The plan's tasks, each after its prerequisites, numbered from `firstIndex`. */
export function tasksOf(plan: Plan, firstIndex: number, setting: Setting): Task[] {
  const steps = inOrder(plan.steps ?? []);
  const tasks = linked(plan, steps, needlessSteps(steps, setting.today), setting);
  tasks.forEach((task, at) => (task.index = firstIndex + at));
  setDueDays(tasks, plan, followersOf(steps, numberOf(plan.deadline, NEVER)), setting);
  for (const task of tasks) setEarliest(task, setting);
  return tasks;
}

/** Nearly always the order written. A cycle comes only from a hand edit; its links ahead are ignored. */
function inOrder(steps: Step[]): Step[] {
  const seen = new Set<number>();
  if (steps.every(({ id, after }) => after.every((other) => seen.has(other)) && seen.add(id))) {
    return steps;
  }
  const { ordered, stuck } = dependencyOrder(steps);
  return ordered.concat(stuck);
}

/** The ids of the steps that lead to nothing but events that are over. */
export function needlessSteps(steps: Step[], today: number): Set<number> {
  const needless = new Set<number>();
  const wanted = new Set<number>();
  if (!steps.some(({ on }) => on)) return needless;
  for (const { id, on, status, after } of inOrder(steps).toReversed()) {
    if (on || wanted.has(id)) needless.delete(id);
    const isOver =
      status === "skipped" ? !wanted.has(id) : status === "done" || numberOf(on, NEVER) < today;
    for (const before of after)
      ((on && isOver) || needless.has(id) ? needless : wanted).add(before);
  }
  return needless;
}

/** The ids of the steps that an event holds back until the deadline or later. They are never late. */
function followersOf(steps: Step[], deadline: number): Set<number> {
  const heldUntil = new Map<number, number>();
  const followers = new Set<number>();
  for (const { id, on, after, waitDays = 0 } of steps) {
    const held = after.reduce((day, each) => Math.max(day, heldUntil.get(each) ?? ALWAYS), ALWAYS);
    heldUntil.set(id, numberOf(on, held + waitDays));
    if (heldUntil.get(id)! >= deadline) followers.add(id);
  }
  return followers;
}

/** What a step leaves for those after it: tasks to wait for, or only to follow, and a day. */
interface Legacy {
  waitFor: Task[];
  follow: Task[];
  day: number;
}

const NOTHING: Legacy = { waitFor: [], follow: [], day: ALWAYS };

function linked(plan: Plan, steps: Step[], needless: Set<number>, setting: Setting): Task[] {
  const legacies = new Map<number, Legacy>();
  const tasks: Task[] = [];
  for (const step of steps) {
    const before = step.after.map((id) => legacies.get(id) ?? NOTHING);
    const { waitFor, follow, day } = before.length === 1 ? before[0]! : joined(before);
    if (step.status === "done") {
      // Done out of turn, it still keeps what follows it behind what it passed over.
      const passed = step.on ? [] : [...waitFor, ...follow];
      const finished = numberOf(step.finishedOn, setting.madeOn(plan));
      legacies.set(step.id, { waitFor: [], follow: passed, day: finished });
    } else if (!isOpen(step) || needless.has(step.id)) {
      legacies.set(step.id, { waitFor, follow, day });
    } else {
      const task = newTask(plan, step, setting.pace);
      const wait = step.waitDays ?? 0;
      const isFirst = wait > 0 && day === ALWAYS && waitFor.length === 0;
      task.waitsUntil = (isFirst ? setting.madeOn(plan) : day) + wait;
      for (const other of waitFor) link(other, task, wait);
      for (const other of follow) link(other, task, 0);
      tasks.push(task);
      legacies.set(step.id, { waitFor: [task], follow: [], day: ALWAYS });
    }
  }
  return tasks;
}

function joined(legacies: Legacy[]): Legacy {
  return {
    waitFor: [...new Set(legacies.flatMap(({ waitFor }) => waitFor))],
    follow: [...new Set(legacies.flatMap(({ follow }) => follow))],
    day: legacies.reduce((latest, { day }) => Math.max(latest, day), ALWAYS),
  };
}

function link(first: Task, then: Task, days: number): void {
  // One routine takes over from another on the next day.
  const wait = first.step.repeat && then.step.repeat ? Math.max(days, 1) : days;
  first.leadsTo.push({ task: then, wait });
  then.needs.push({ task: first, wait });
}

function newTask(plan: Plan, step: Step, pace: Pace): Task {
  const whole = pace.minutesOf(plan, step);
  const left = step.repeat ? whole : whole - (step.took ?? 0);
  const weekdays = step.days?.reduce((bits, day) => bits | (1 << WEEKDAY_KEYS.indexOf(day)), 0);
  return {
    plan,
    step,
    index: 0,
    minutes: left > 0 ? left : Math.min(whole, LAST_SITTING),
    weekdays: weekdays || EVERY_DAY,
    needs: [],
    leadsTo: [],
    fixed: step.repeat ? NEVER : numberOf(step.on, NEVER),
    at: step.on || step.repeat ? minuteOf(step.at) : undefined,
    earliest: ALWAYS,
    waitsUntil: ALWAYS,
    due: NEVER,
    event: undefined,
  };
}

/** Works back from the events and the deadline. */
function setDueDays(tasks: Task[], plan: Plan, followers: Set<number>, setting: Setting): void {
  const deadline = numberOf(plan.deadline, NEVER);
  const daily = Math.max(setting.usual.reduce((sum, minutes) => sum + minutes) / 7, 1);
  const workAfter = new Map<Task, number>();
  for (const task of tasks.toReversed()) {
    const { step } = task;
    let [needed, work] = [NEVER, 0];
    for (const { task: next, wait } of task.leadsTo) {
      const event = next.step.on ? next : next.event;
      if (event && event.fixed >= setting.today && event.fixed < (task.event?.fixed ?? NEVER)) {
        task.event = event;
      }
      // A routine that is over asks nothing more of the steps before it.
      const isOver = next.step.repeat && next.due < setting.today;
      if (next.due !== NEVER && !isOver) needed = Math.min(needed, next.due - wait);
      if (!next.step.on) work = Math.max(work, next.minutes + workAfter.get(next)!);
    }
    workAfter.set(task, work);
    const own = followers.has(step.id) ? NEVER : deadline;
    if (step.repeat) {
      // Unless it says when it ends, it leaves twice the time that the steps after it need.
      const inTime = needed === NEVER ? own : needed - Math.max(Math.ceil((2 * work) / daily), 1);
      const eve = task.event ? task.event.fixed - 1 : NEVER;
      task.due = Math.min(numberOf(step.repeat.until, Math.min(own, inTime)), eve);
    } else task.due = step.on ? task.fixed : Math.min(own, needed);
  }
}

/** Also fixes a step to its event's day if it can be done on no other. */
function setEarliest(task: Task, setting: Setting): void {
  const { step, plan, event, due } = task;
  if (task.fixed !== NEVER) return;
  const date = dateOf(task);
  const isHeld = step.daysBefore !== undefined && date !== NEVER;
  if (isHeld) {
    // A window that its weekdays or a later wait would close opens just early enough.
    let last = Math.min(date, due);
    while (!isOn(task.weekdays, last)) last--;
    task.earliest = Math.min(date - step.daysBefore!, last);
  }
  const start = step.repeat && !step.from ? startOf(plan, setting) : numberOf(plan.start, ALWAYS);
  task.earliest = Math.max(task.earliest, start, numberOf(step.from, ALWAYS));
  for (const { task: before, wait } of task.needs) {
    task.earliest = Math.max(task.earliest, soonestEnd(before, task) + wait);
  }
  if (step.repeat || !(event || isHeld) || due !== date || due < setting.today) return;
  if (task.earliest > due || task.earliest < due - 7 || !isOn(task.weekdays, due)) return;
  for (let day = task.earliest; day < due; day++) {
    if (isOn(task.weekdays, day) && setting.freeOn(day) > 0) return;
  }
  task.fixed = due;
}

/** The first day on which `task` can be over, as far as `next` is concerned. */
export function soonestEnd(task: Task, next: Task): number {
  if (task.fixed !== NEVER) return task.fixed;
  // An endless routine only has to have begun.
  if (!task.step.repeat || task.due === NEVER) return task.earliest;
  // One that runs up to the date of what follows is over with its last session.
  let last = task.due;
  if (last >= next.due && !next.step.repeat) while (!isOn(task.weekdays, last)) last--;
  return last;
}
