import { TaskHelperError } from "../errors.ts";
import { WEEKDAY_KEYS, WEEKDAYS } from "./day.ts";
import { duration, readMinutes } from "./duration.ts";

/** A stretch of free time within one day. */
export interface Window {
  /** Wall-clock minutes after midnight. Absent for a plain amount, which has no time of day. */
  start?: number;
  minutes: number;
}

/** Each weekday's free time, Monday first: none, one plain amount, or hours in order. */
export type UsualWeek = readonly (readonly Window[])[];

/** Minutes free on each day of the week, Monday first. At least one day has some. */
export type Week = readonly number[];

export const MINUTES_PER_DAY = 24 * 60;

export const ASSUMED_WEEK: UsualWeek = WEEKDAYS.map(() => [{ minutes: 120 }]);

export const freeMinutes = (windows: readonly Window[]): number =>
  windows.reduce((sum, { minutes }) => sum + minutes, 0);

const GROUPS = new Map([
  ["weekdays", "mon-fri"],
  ["weekday", "mon-fri"],
  ["weekends", "sat-sun"],
  ["weekend", "sat-sun"],
  ["daily", "mon-sun"],
  ["all", "mon-sun"],
]);

/** Reads `mon-fri=1h sat,sun=3h`. Days that are not named have no time, and later rules win. */
export function readWeek(typed: string): UsualWeek {
  const week = WEEKDAYS.map((): Window[] => []);
  const text = typed.normalize("NFKC").toLowerCase().replace(/\s+/g, " ").trim();
  for (const rule of splitRules(text)) {
    const [days = "", time] = rule.split("=");
    const minutes = readAmount(time, rule);
    for (const day of days.split(",")) {
      const numbers = readDays(day);
      if (!numbers) throw invalid(`"${day.trim()}" is not a day of the week.`);
      for (const number of numbers) week[number] = minutes > 0 ? [{ minutes }] : [];
    }
  }
  if (week.flat().length === 0) throw invalid("That leaves no time on any day.");
  return week;
}

/** Days and times may both hold spaces, so a new rule begins at the first day named after a `=`. */
function splitRules(text: string): string[] {
  const rules = [""];
  for (const word of text.split(/(?<=[ ,;=])/)) {
    const [name = ""] = word.split(/[ ,;=–-]/);
    if (rules.at(-1)!.includes("=") && readDays(name)) rules.push(word);
    else rules[rules.length - 1] += word;
  }
  return rules.map((rule) => rule.replace(/[,; ]{1,3}$/, ""));
}

function readAmount(time: string | undefined, rule: string): number {
  const minutes = time === undefined ? undefined : readMinutes(time);
  if (minutes === undefined || rule.split("=").length > 2) {
    throw invalid(`"${rule}" is not DAYS=TIME.`);
  }
  // "sat=3" is more likely hours than minutes.
  if (minutes > 0 && minutes < 15 && /^ ?[\d.]+$/.test(time!)) {
    throw invalid(`"${rule}" needs a unit: ${time}h or ${time}m.`);
  }
  if (minutes > MINUTES_PER_DAY) throw invalid(`"${rule}" is more than a day has.`);
  return minutes;
}

function readDays(typed: string): number[] | undefined {
  const text = typed.trim();
  const names = (GROUPS.get(text) ?? text).split(/ ?[-–] ?/);
  const [first = -1, last = first] = names.map((name) =>
    WEEKDAYS.findIndex((day) => name.length > 1 && `${day.toLowerCase()}s`.startsWith(name)),
  );
  if (first < 0 || last < 0 || names.length > 2) return undefined;
  return Array.from({ length: ((last - first + 7) % 7) + 1 }, (_, offset) => (first + offset) % 7);
}

/** The week as `readWeek` takes it. */
export function formatWeek(week: UsualWeek): string {
  const times = week.map((windows) => windows.map(({ minutes }) => duration(minutes)).join("+"));
  const daysWith = (time: string): string =>
    WEEKDAY_KEYS.map((day, index) => (times[index] === time ? day : "."))
      .join(",")
      .replace(/(\w+)(?:,\w+)+,(\w+)/g, "$1-$2")
      .split(",")
      .filter((part) => part !== ".")
      .join(",");
  const distinct = [...new Set(times)].filter(Boolean);
  return distinct.map((time) => `${daysWith(time)}=${time}`).join(" ");
}

function invalid(message: string): TaskHelperError {
  return new TaskHelperError("input", message, "Write it like: mon-fri=1h sat,sun=3h");
}
