import { type Day, type DayRange, toDayNumber, weekdayOfNumber } from "../time/day.ts";
import type { Interval, UsualWeek, Window } from "../time/week.ts";

export type { Window };

/** The time that is free on any day, before any step is placed. */
export interface Calendar {
  /** The usual week, less days away and busy time: one plain amount, or hours in order. */
  windows(day: Day): readonly Window[];
  isAway(day: Day): boolean;
}

export interface CalendarParts {
  week: UsualWeek;
  away?: readonly DayRange[];
  /** A day's busy time, in order and without overlaps. */
  busy?: (day: Day) => readonly Interval[];
}

/** What a meeting leaves of a window is not worth sitting down for if it is shorter than this. */
const SHORTEST_GAP = 5;
const WAKING_HOURS: Interval = [6 * 60, 23 * 60];
const OFFICE_HOURS: Interval = [8 * 60, 18 * 60];
/** With no more than this free on a weekday, the user has already left out a day's work. */
const MOST_AFTER_WORK = 4 * 60;

export function calendarOf({ week, away = [], busy = () => [] }: CalendarParts): Calendar {
  const isAway = (day: Day): boolean => away.some(({ from, to }) => from <= day && day <= to);
  return {
    isAway,
    windows(day) {
      if (isAway(day)) return [];
      const weekday = weekdayOfNumber(toDayNumber(day));
      const taken = busy(day);
      if (taken.length === 0) return week[weekday]!;
      return week[weekday]!.flatMap(({ start, minutes }) =>
        start === undefined
          ? amountLeft(minutes, taken, weekday < 5)
          : hoursLeft([start, start + minutes], taken),
      );
    },
  };
}

function hoursLeft([from, to]: Interval, busy: readonly Interval[]): Window[] {
  const gaps: Window[] = [];
  let start = from;
  for (const [busyFrom, busyTo] of busy) {
    if (busyTo <= from || busyFrom >= to) continue;
    gaps.push({ start, minutes: busyFrom - start });
    start = busyTo;
  }
  if (gaps.length === 0) return [{ start, minutes: to - from }];
  gaps.push({ start, minutes: to - start });
  return gaps.filter(({ minutes }) => minutes >= SHORTEST_GAP);
}

/** A plain amount has no hours, so it loses the busy time in the hours where it probably lies. */
function amountLeft(amount: number, busy: readonly Interval[], isWeekday: boolean): Window[] {
  const awake = overlap(WAKING_HOURS, busy);
  if (awake === WAKING_HOURS[1] - WAKING_HOURS[0]) return [];
  const atWork = isWeekday && amount <= MOST_AFTER_WORK ? overlap(OFFICE_HOURS, busy) : 0;
  const minutes = amount - (awake - atWork);
  return minutes >= Math.min(SHORTEST_GAP, amount) ? [{ minutes }] : [];
}

function overlap([from, to]: Interval, busy: readonly Interval[]): number {
  return busy.reduce((sum, [a, b]) => sum + Math.max(Math.min(b, to) - Math.max(a, from), 0), 0);
}
