// Reads what a person or a model typed for a step's fields.
import { TaskHelperError } from "../errors.ts";
import type { StepFields } from "../plan/edit.ts";
import { LIMITS } from "../plan/problems.ts";
import { notify, type RunOptions } from "../progress.ts";
import { checkedText, clip, oneLine } from "../text.ts";
import { addDays, type Day } from "../time/day.ts";
import { duration, readMinutes } from "../time/duration.ts";
import type { DayOptions } from "../time/typed-day.ts";
import { readRepeat, readTime, readWeekdays } from "../time/typed-time.ts";

/** Text as a person types it. `none` or null clears the field. */
type Typed = string | null | undefined;

/** The fields of a step. One that is left out stays as it is. */
export interface StepOptions extends RunOptions {
  title?: string | undefined;
  /** Hands-on time: `45`, or text such as `1h30`. */
  minutes?: number | string | undefined;
  detail?: Typed;
  /** The steps that must be finished first, such as `3.1,3.2`. */
  after?: Typed | string[];
  /** A date that cannot move, with a time if it has one: `saturday 19:00`. */
  on?: Typed;
  /** Not before this date. */
  from?: Typed;
  /** The time of day of a fixed step or a routine. */
  at?: Typed;
  /** The weekdays on which it can be done, such as `mon-fri`. */
  days?: Typed;
  /** No earlier than this many days before the fixed step that it leads to, or the deadline. */
  daysBefore?: Typed | number;
  /** Makes it a routine: `day`, `week`, `month`, `tue,thu` or `3/week`. */
  every?: Typed;
  /** A routine's last day. */
  until?: Typed;
}

export const isNone = (typed: unknown): boolean =>
  typed === null || (typeof typed === "string" && /^(?:none)?$/i.test(typed.trim()));

/** Undefined leaves a field alone, and null clears it. */
export function field<T>(typed: Typed | number, read: (text: string) => T): T | null | undefined {
  if (typed === undefined) return undefined;
  return isNone(typed) ? null : read(String(typed));
}

/** Every field but `after`, which needs the plan. */
export async function readFields(typed: StepOptions, today: Day): Promise<StepFields> {
  const { title, minutes } = typed;
  const on = await field(typed.on, (text) => momentOf(text, today, typed));
  const at = field(typed.at, readTime);
  if (on?.at && at !== undefined && at !== on.at) {
    throw new TaskHelperError("input", "That gives two times of day.", "Give one.");
  }
  return {
    title: title === undefined ? undefined : readTitle(title),
    minutes: minutes === undefined ? undefined : minutesOf(minutes),
    detail: field(typed.detail, (text) => oneLine(checkedText("detail", text))),
    on: on && on.day,
    at: on?.at ?? at,
    from: await field(typed.from, (text) => dayOf(text, today, { edge: "first" })),
    days: field(typed.days, readWeekdays),
    daysBefore: field(typed.daysBefore, readDayCount),
    every: field(typed.every, readRepeat),
    until: await field(typed.until, (text) => dayOf(text, today)),
  };
}

const readTitle = (typed: string): string => oneLine(checkedText("title", typed, LIMITS.title));

export function minutesOf(typed: number | string): number {
  const minutes = typeof typed === "number" ? Math.round(typed) : readMinutes(typed);
  if (minutes === undefined) {
    const message = `"${clip(String(typed), 40)}" is not a length of time.`;
    throw new TaskHelperError("input", message, "Write it like 45, 2h or 1h30.");
  }
  if (minutes >= 1 && minutes <= LIMITS.minutes) return minutes;
  const hint = `Give from 1m to ${duration(LIMITS.minutes)}.`;
  throw new TaskHelperError("input", `A step cannot take ${minutes} minutes.`, hint);
}

// The date parser is slow to load, and most changes name no date.
const dates = () => import("../time/typed-day.ts");

export async function dayOf(typed: string, today: Day, how?: DayOptions): Promise<Day> {
  return (await dates()).readDay(typed, today, how);
}

export async function momentOf(
  typed: string,
  today: Day,
  options: RunOptions,
  how?: DayOptions,
): Promise<{ day: Day; at?: string }> {
  const moment = (await dates()).readMoment(typed, today, how);
  notify(options, "dateRead", "Date", moment.day);
  return moment;
}

/** A day with no time: any that was typed, as in "yesterday evening", does not matter. */
export async function wholeDayOf(typed: string, today: Day, how?: DayOptions): Promise<Day> {
  return (await dates()).readDayAndRest(typed, today, how).day;
}

/** The days that a routine's session may be. "Tuesday" is the one just missed, or the one to come. */
export async function sessionDaysOf(typed: string, today: Day): Promise<Day[]> {
  const day = await wholeDayOf(typed, today, { direction: "any" });
  const isWeekday = /^\s*(?:mon|tue|wed|thu|fri|sat|sun)\w*\s*$/i.test(typed);
  return isWeekday && day > today ? [addDays(day, -7), day] : [day];
}

function readDayCount(typed: string): number {
  const [, count] = /^\s*(\d{1,6}) ?(?:d|days?)?\s*$/i.exec(typed) ?? [];
  if (count) return Number(count);
  const message = `"${clip(typed, 40)}" is not a number of days.`;
  throw new TaskHelperError("input", message, "Give a whole number. 0 is the day itself.");
}
