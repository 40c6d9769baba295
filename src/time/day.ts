/** A calendar date as `YYYY-MM-DD`. These sort and compare as strings. */
export type Day = string;

export const WEEKDAYS = [
  "Monday",
  "Tuesday",
  "Wednesday",
  "Thursday",
  "Friday",
  "Saturday",
  "Sunday",
] as const;

/** Weekdays as they are stored and typed, Monday first. */
export const WEEKDAY_KEYS = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"] as const;
export type Weekday = (typeof WEEKDAY_KEYS)[number];

/** Both days count. */
export interface DayRange {
  from: Day;
  to: Day;
}

// UTC has no clock changes, so its days can be counted whatever the user's zone does.
const UTC_DAY_MS = 86_400_000;

export const toDayNumber = (day: Day): number => Math.round(Date.parse(day) / UTC_DAY_MS);

export const fromDayNumber = (number: number): Day =>
  new Date(number * UTC_DAY_MS).toISOString().slice(0, -14);

export const addDays = (day: Day, days: number): Day => fromDayNumber(toDayNumber(day) + days);

export const daysBetween = (from: Day, to: Day): number => toDayNumber(to) - toDayNumber(from);

/** Monday is 0. Day number 0 was a Thursday. */
export const weekdayOfNumber = (number: number): number => (((number + 3) % 7) + 7) % 7;

export const weekdayOf = (day: Day): string => WEEKDAYS[weekdayOfNumber(toDayNumber(day))]!;

export function isDay(value: unknown): value is Day {
  if (typeof value !== "string" || !/^\d{4}-\d\d-\d\d$/.test(value)) return false;
  // Date turns 30 February into a day in March.
  return new Date(value).getUTCDate() === Number(value.slice(8));
}

export function formatDay(year: number, month: number, day: number): Day {
  return [year, month, day].map((part) => String(part).padStart(2, "0")).join("-");
}

/** The date at that moment in `timeZone`, or in the system's zone, which needs no slow Intl. */
export function dayOf(moment: Date, timeZone?: string): Day {
  return timeZone === undefined
    ? formatDay(moment.getFullYear(), moment.getMonth() + 1, moment.getDate())
    : new Intl.DateTimeFormat("sv", { timeZone, dateStyle: "short" }).format(moment);
}

/** The wall-clock time at that moment, in minutes after midnight. */
export function minuteOfDay(moment: Date, timeZone?: string): number {
  if (timeZone === undefined) return moment.getHours() * 60 + moment.getMinutes();
  const time = new Intl.DateTimeFormat("sv", { timeZone, timeStyle: "short" }).format(moment);
  return Number(time.slice(0, 2)) * 60 + Number(time.slice(3));
}

const MONTHS =
  "January February March April May June July August September October November December".split(
    " ",
  );

function parts(day: Day): { weekday: string; date: number; month: string; year: string } {
  const [year = "", month, date] = day.split("-");
  return { weekday: weekdayOf(day), date: Number(date), month: MONTHS[Number(month) - 1]!, year };
}

/** `Sunday 14 March 2027` */
export function longDay(day: Day): string {
  const { weekday, date, month, year } = parts(day);
  return `${weekday} ${date} ${month} ${year}`;
}

/** `Sun 14 Mar`, with the year when it is over six months from `today`. */
export function shortDay(day: Day, today: Day): string {
  const { weekday, date, month, year } = parts(day);
  const isNear = Math.abs(daysBetween(today, day)) < 183;
  return `${weekday.slice(0, 3)} ${date} ${month.slice(0, 3)}${isNear ? "" : ` ${year}`}`;
}
