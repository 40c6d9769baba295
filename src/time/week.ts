import { TaskHelperError } from "../errors.ts";
import { WEEKDAYS } from "./day.ts";
import { duration, readMinutes } from "./duration.ts";

/** Minutes free on each day of the week, Monday first. At least one day has some. */
export type Week = readonly number[];

export const ASSUMED_WEEK: Week = WEEKDAYS.map(() => 120);

const MINUTES_PER_DAY = 24 * 60;
const EXAMPLE = "Write it like: task-helper free mon-fri=1h sat,sun=3h";
const GROUPS: Record<string, string> = {
  weekdays: "mon-fri",
  weekday: "mon-fri",
  weekends: "sat-sun",
  weekend: "sat-sun",
  daily: "mon-sun",
  all: "mon-sun",
};

/** Reads `mon-fri=1h sat,sun=3h`. Days that are not named have no time, and later rules win. */
export function readWeek(typed: string): Week {
  const week = WEEKDAYS.map(() => 0);
  const text = typed.normalize("NFKC").toLowerCase().replace(/\s+/g, " ").trim();
  // A new rule begins at a day's name that follows a time.
  const rules = text.split(/(?<=\d ?[a-z]{0,7})[ ,;]+(?=(?:mon|tu|we|th|fr|sa|su|daily|all))/);
  for (const rule of rules) {
    const [days, time, extra] = rule.split("=");
    const minutes = time === undefined || extra !== undefined ? undefined : readMinutes(time);
    if (minutes === undefined) throw invalid(`"${rule}" is not DAYS=TIME.`);
    // "sat=3" is more likely hours than minutes.
    if (minutes > 0 && /^ ?[\d.]+$/.test(time!) && minutes < 15) {
      throw invalid(`"${rule}" needs a unit: ${time}h or ${time}m.`);
    }
    if (minutes > MINUTES_PER_DAY) throw invalid(`"${rule}" is more than a day has.`);
    for (const day of days!.split(",").flatMap(readDays)) week[day] = minutes;
  }
  if (!week.some(Boolean)) throw invalid("That leaves no time on any day.");
  return week;
}

function readDays(typed: string): number[] {
  const text = typed.trim();
  const names = (Object.hasOwn(GROUPS, text) ? GROUPS[text]! : text).split(/ ?[-–] ?/);
  const [first = -1, last = first] = names.map((name) =>
    WEEKDAYS.findIndex((day) => name.length > 1 && `${day.toLowerCase()}s`.startsWith(name)),
  );
  if (first < 0 || last < 0 || names.length > 2)
    throw invalid(`"${text}" is not a day of the week.`);
  return Array.from({ length: ((last - first + 7) % 7) + 1 }, (_, offset) => (first + offset) % 7);
}

/** The week as `readWeek` takes it. */
export function formatWeek(week: Week): string {
  const times = [...new Set(week)].filter(Boolean);
  const daysWith = (minutes: number): string =>
    WEEKDAYS.map((day, index) => (week[index] === minutes ? day.slice(0, 3).toLowerCase() : "."))
      .join(",")
      .replace(/(\w+)(?:,\w+)+,(\w+)/g, "$1-$2")
      .split(",")
      .filter((part) => part !== ".")
      .join(",");
  return times.map((minutes) => `${daysWith(minutes)}=${duration(minutes)}`).join(" ");
}

function invalid(message: string): TaskHelperError {
  return new TaskHelperError("input", message, EXAMPLE);
}
