// What is left of each day once events and routines have had their time.
import { MINUTES_PER_DAY, type Window } from "../time/week.ts";
import type { Rhythm } from "./routines.ts";
import { NEVER, type Setting, type Task } from "./tasks.ts";

/** A plain amount has no hours, but not much of it can come before an early event. */
const EARLIEST_START = 8 * 60;

/** Sitting down this many minutes late does not cost the evening its plan. */
const GRACE = 15;

/** Free time that is still to be had. */
export interface Gap {
  start: number;
  minutes: number;
  /** False for a plain amount, whose `start` is never shown. */
  isTimed: boolean;
}

export interface Booking {
  minutes: number;
  at: number | undefined;
}

/** How far today has got. */
export interface Present {
  /** Minutes after midnight. */
  minute: number;
  /** Work that has been done, and is not among the tasks. */
  spent: Booking[];
  /** Minutes of the tasks that have been done already, and so need none of the time to come. */
  credit: number;
}

export interface FreeDays {
  windowsOn: (day: number) => readonly Window[];
  isAway: (day: number) => boolean;
}

/** The day on which a routine begins, or NEVER while it waits for other steps. */
export type Begins = (routine: Task) => number;

export interface Diary {
  fixedOn: (day: number) => Task[];
  hasSession: (rhythm: Rhythm, day: number, begins: number) => boolean;
  /** Whether a day has an event or a session. */
  hasCommitments: (day: number, begins: Begins) => boolean;
  /** A day's gaps, to be used up. `onSession` is told of each session, and its time if it has one. */
  open: (day: number, begins: Begins, onSession?: (task: Task, at?: number) => void) => Gap[];
  /** The minutes left on a day if no routine is held up: in all, and in one stretch. */
  roomOn: (day: number) => { total: number; longest: number };
  /** The total room from today to the end of a day. */
  roomUntil: (day: number) => number;
}

export function diaryOf(
  tasks: Task[],
  rhythms: Rhythm[],
  present: Present,
  setting: Setting & FreeDays,
): Diary {
  const { today, horizon, windowsOn, isAway, freeOn, usualOn } = setting;
  const fixed = new Map<number, Task[]>();
  for (const task of tasks) {
    if (task.fixed !== NEVER && !fixed.get(task.fixed)?.push(task)) fixed.set(task.fixed, [task]);
  }
  const fixedOn = (day: number): Task[] => fixed.get(day) ?? [];
  // Those with a time of their own choose first.
  const routines = rhythms.toSorted((a, b) => (a.task.at ?? NEVER) - (b.task.at ?? NEVER));

  const hasSession: Diary["hasSession"] = ({ isDueOn, task }, day, begins) => {
    if (!isDueOn(day, begins) || isAway(day)) return false;
    const isTakenByCalendar = freeOn(day) === 0 && usualOn(day) > 0;
    return !isTakenByCalendar || task.at !== undefined;
  };
  const open: Diary["open"] = (day, begins, onSession) => {
    const gaps = windowsOn(day).map(({ start, minutes }) => ({
      start: start ?? EARLIEST_START,
      minutes,
      isTimed: start !== undefined,
    }));
    if (day === today) passTime(gaps, present);
    for (const task of fixedOn(day)) if (task.at !== undefined) book(gaps, task);
    for (const rhythm of routines) {
      if (!onSession && totalOf(gaps) === 0) break;
      if (!hasSession(rhythm, day, begins(rhythm.task))) continue;
      const at = book(gaps, rhythm.task);
      onSession?.(rhythm.task, at);
    }
    for (const task of fixedOn(day)) if (task.at === undefined) book(gaps, task);
    return gaps;
  };
  const roomOn = remembered((day) => {
    const gaps = open(day, ({ waitsUntil }) => waitsUntil);
    return { total: totalOf(gaps), longest: Math.max(0, ...gaps.map(({ minutes }) => minutes)) };
  });
  const sumUntil = runningTotal(today, (day) => roomOn(day).total);
  return {
    fixedOn,
    hasSession,
    hasCommitments: (day, begins) =>
      fixed.has(day) || routines.some((rhythm) => hasSession(rhythm, day, begins(rhythm.task))),
    open,
    roomOn,
    roomUntil: (day) => sumUntil(Math.min(day, horizon)),
  };
}

export const totalOf = (gaps: readonly { minutes: number }[]): number =>
  gaps.reduce((sum, { minutes }) => sum + minutes, 0);

/** Takes out the work that was done, or the time that has gone if that is more. */
function passTime(gaps: Gap[], { minute, spent, credit }: Present): void {
  for (const booking of spent) {
    if (booking.at === undefined) takeFirst(gaps, booking.minutes);
    else book(gaps, booking);
  }
  const toCome = gaps.reduce((sum, { start, minutes, isTimed }) => {
    if (isTimed && minute <= start + GRACE) return sum + minutes;
    const end = isTimed ? start + minutes : MINUTES_PER_DAY;
    return sum + Math.max(Math.min(minutes, end - minute), 0);
  }, 0);
  takeFirst(gaps, totalOf(gaps) - toCome - credit);
}

/** Takes time whether it is there or not, and returns when it begins if that is known. */
export function book(gaps: Gap[], { minutes, at }: Booking): number | undefined {
  if (at !== undefined && gaps[0]?.isTimed) {
    const parts = gaps.flatMap(({ start, minutes: length }) => {
      const resumes = Math.max(start, at + minutes);
      return [
        { start, minutes: Math.min(length, at - start), isTimed: true },
        { start: resumes, minutes: start + length - resumes, isTimed: true },
      ];
    });
    gaps.splice(0, gaps.length, ...parts.filter((part) => part.minutes > 0));
    return at;
  }
  const gap = gaps.find((each) => each.isTimed && each.minutes >= minutes);
  if (gap) return take(gap, minutes);
  takeFirst(gaps, minutes);
  return at;
}

/** Takes the beginning of a gap, and returns its time if it has one. */
export function take(gap: Gap, minutes: number): number | undefined {
  gap.start += minutes;
  gap.minutes -= minutes;
  return gap.isTimed ? gap.start - minutes : undefined;
}

function takeFirst(gaps: Gap[], minutes: number): void {
  let left = Math.max(minutes, 0);
  for (const gap of gaps) {
    const taken = Math.min(left, gap.minutes);
    if (gap.isTimed) gap.start += taken;
    gap.minutes -= taken;
    left -= taken;
  }
}

/** Works a value out once for each day. */
export function remembered<T>(compute: (day: number) => T): (day: number) => T {
  const known = new Map<number, T>();
  return (day) => {
    if (!known.has(day)) known.set(day, compute(day));
    return known.get(day)!;
  };
}

/** The sum of a value from the first day to the end of any other. */
export function runningTotal(
  first: number,
  valueOn: (day: number) => number,
): (day: number) => number {
  const sums = [0];
  return (day) => {
    while (sums.length <= day - first + 1)
      sums.push(sums.at(-1)! + valueOn(first + sums.length - 1));
    return sums[Math.max(day - first + 1, 0)]!;
  };
}
