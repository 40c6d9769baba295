// The days on which routines fall. They follow from the usual week alone, so that neither a missed
// session nor a busy day moves the ones after it.
import { toDayNumber, weekdayOfNumber } from "../time/day.ts";
import { EVERY_DAY, isOn, numberOf, type Setting, startOf, type Task } from "./tasks.ts";

const WEEK = [0, 1, 2, 3, 4, 5, 6];
const DAY_MS = 86_400_000;

export interface Rhythm {
  task: Task;
  /** The day that it counts from. A monthly routine keeps this day of the month. */
  first: number;
  /** The chosen weekdays, as in a task. */
  weekdays: number;
  /** By its rule alone. */
  fallsOn: (day: number) => boolean;
  /** With what was done, skipped and moved, if it begins on `begins`. */
  isDueOn: (day: number, begins: number) => boolean;
}

/** A rhythm for each routine among the plans' tasks. */
export function rhythmsOf(plans: Task[][], setting: Setting): Rhythm[] {
  const routines = plans.map((tasks) => tasks.filter(({ step }) => step.repeat));
  const chosen = new Map<Task, number>();
  for (const task of routines.flat()) if (!timesOf(task)) chosen.set(task, task.weekdays);

  const room = [...setting.usual];
  const take = (tasks: Task[], sign: number): void => {
    const loads = tasks.map((task) => loadOf(alongside(task, tasks), chosen));
    for (const day of WEEK) room[day]! -= sign * Math.max(0, ...loads.map((load) => load[day]!));
  };
  for (const tasks of routines) take(tasks, 1);
  for (const tasks of routines.filter((each) => each.some(timesOf))) {
    take(tasks, -1);
    for (const task of tasks.filter(timesOf)) {
      chosen.set(task, bestDays(task, alongside(task, tasks), chosen, room, setting));
    }
    take(tasks, 1);
  }
  return routines.flat().map((task) => rhythmOf(task, chosen.get(task)!, setting));
}

/** How many days a week the schedule is to choose, or 0 if the routine names its own. */
function timesOf({ step: { repeat, days } }: Task): number {
  if (repeat?.every !== "week") return 0;
  return Math.min(repeat.times ?? (days?.length ? 0 : 1), days?.length || 7);
}

const firstOf = ({ step, plan }: Task, setting: Setting): number =>
  numberOf(step.from, startOf(plan, setting));

/** The weekly and daily routines that run at some time when this one does. */
const alongside = (task: Task, tasks: Task[]): Task[] =>
  tasks.filter(
    ({ earliest, due, step }) =>
      earliest <= task.due && task.earliest <= due && step.repeat?.every !== "month",
  );

const daysIn = (weekdays: number): number[] => WEEK.filter((day) => weekdays & (1 << day));

function loadOf(tasks: Task[], chosen: Map<Task, number>): number[] {
  const load = WEEK.map(() => 0);
  for (const task of tasks) {
    for (const day of daysIn(chosen.get(task) ?? 0)) load[day]! += task.step.minutes;
  }
  return load;
}

/** Days with room, then those spread most evenly among the plan's other sessions, then the soonest. */
function bestDays(
  task: Task,
  siblings: Task[],
  chosen: Map<Task, number>,
  room: number[],
  setting: Setting,
): number {
  const load = loadOf(siblings, chosen);
  const taken = siblings
    .map((each) => chosen.get(each) ?? 0)
    .reduce((all, days) => (days === EVERY_DAY ? all : all | days), 0);
  const first = weekdayOfNumber(firstOf(task, setting));
  const lack = (day: number): number =>
    Math.max(task.step.minutes + load[day]! - room[day]!, 0) + (setting.usual[day] ? 0 : 1000);
  let [best, least] = [task.weekdays, Infinity];
  for (let weekdays = task.weekdays; weekdays > 0; weekdays = (weekdays - 1) & task.weekdays) {
    const days = daysIn(weekdays);
    if (days.length !== timesOf(task)) continue;
    const all = daysIn(weekdays | taken);
    const gaps = all.map((day, at) => (all[at + 1] ?? all[0]! + 7) - day);
    const delays = days.map((day) => (day - first + 7) % 7);
    const cost =
      sum(days.map(lack)) * 10_000 + sum(gaps.map((gap) => gap ** 2)) * 100 + sum(delays);
    if (cost < least) [best, least] = [weekdays, cost];
  }
  return best;
}

const sum = (numbers: number[]): number => numbers.reduce((total, each) => total + each, 0);

function rhythmOf(task: Task, weekdays: number, setting: Setting): Rhythm {
  const { sessions = [], repeat } = task.step;
  const first = firstOf(task, setting);
  const matches =
    repeat?.every === "month" ? monthly(first, weekdays) : (day: number) => isOn(weekdays, day);
  const fallsOn = (day: number): boolean => day >= task.earliest && day <= task.due && matches(day);

  const recorded = new Set<number>();
  const movedIn = new Set<number>();
  const doneInWeek = new Map<number, number>();
  const weekOf = (day: number): number => Math.floor((day - first) / 7);
  for (const { day, movedTo } of sessions) {
    recorded.add(toDayNumber(day));
    if (movedTo) movedIn.add(toDayNumber(movedTo));
  }
  for (const { day, skipped } of sessions.filter(({ movedTo }) => !movedTo)) {
    const week = weekOf(toDayNumber(day));
    movedIn.delete(toDayNumber(day));
    if (!skipped) doneInWeek.set(week, (doneInWeek.get(week) ?? 0) + 1);
  }
  // Three times a week is met by any three days.
  const enough = timesOf(task) || Infinity;
  const isDueOn = (day: number, begins: number): boolean =>
    movedIn.has(day) ||
    (day >= begins &&
      fallsOn(day) &&
      !recorded.has(day) &&
      (doneInWeek.get(weekOf(day)) ?? 0) < enough);
  return { task, first, weekdays, fallsOn, isDueOn };
}

/** On the date of `first`, or the last day of a shorter month, or the next of its weekdays. */
function monthly(first: number, weekdays: number): (day: number) => boolean {
  const dateOf = (day: number): number => new Date(day * DAY_MS).getUTCDate();
  const date = dateOf(first);
  const isDate = (day: number): boolean =>
    dateOf(day) === date || (dateOf(day) < date && dateOf(day + 1) === 1);
  const isOwed = (day: number): boolean =>
    isDate(day) || (!isOn(weekdays, day - 1) && isOwed(day - 1));
  return (day) => isOn(weekdays, day) && isOwed(day);
}
