import { casual, type ParsedResult } from "chrono-node/en";
import { TaskHelperError } from "../errors.ts";
import {
  addDays,
  type Day,
  formatDay,
  isDay,
  longDay,
  toDayNumber,
  weekdayOfNumber,
} from "./day.ts";

const EXAMPLES = 'Write it like 2027-03-14, "14 March", "next friday" or "in 6 weeks".';

/** Reads a date as a person types it. It must be real, have one reading, and not be past. */
export function readDay(typed: string, today: Day): Day {
  const text = typed
    .normalize("NFKC")
    .trim()
    .replace(/^(by|on|before|until)\s+(the\s+)?/i, "");
  const readings = numericReadings(text, today) ?? wordReadings(text, today);
  const [day, other] = readings;
  if (!day) throw new TaskHelperError("input", `"${typed}" is not a date I can read.`, EXAMPLES);
  if (other) {
    throw new TaskHelperError(
      "input",
      `"${typed}" could be ${longDay(day)} or ${longDay(other)}.`,
      `Write ${day} or ${other}.`,
    );
  }
  if (day < today) {
    throw new TaskHelperError("input", `${longDay(day)} is in the past.`, "Give a later date.");
  }
  return day;
}

/** A deadline that ends a goal in plain English, such as "in six weeks". Others are the model's to read. */
export function deadlineIn(goal: string, today: Day): Day | undefined {
  const [, lead = "", word, rest] =
    /^(.*)\b(by|before|due|within|in|on)\s+(?:the\s+)?(.{3,40}?)[\s.!]*$/is.exec(goal) ?? [];
  // A start, a habit or a story has dates too.
  if (
    !word ||
    !rest ||
    /\b(start|begin|every|each|since|not\b|I\s+\w+\s+$)/i.test(
      lead.slice(-60).replace(/^start\b/i, ""),
    )
  )
    return undefined;
  const isSpan =
    /^\S+(\s+\S+)?\s+(day|week|month|year)s?$/i.test(rest) && !/^(next|this|end)\b/i.test(rest);
  const isDeadline = /^(with)?in$/i.test(word)
    ? isSpan
    : !isSpan && (!/^on$/i.test(word) || /\d/.test(rest));
  if (!isDeadline) return undefined;
  const text = isSpan ? `in ${rest}` : rest;
  const days = /^\d+[/.]\d/.test(text) ? [] : wordReadings(text, today);
  return days.find((day) => day >= today);
}

function numericReadings(text: string, today: Day): Day[] | undefined {
  const [, a, b, c] = /^(\d{1,4})[-/. ]+(\d{1,2})(?:[-/. ]+(\d{1,4}))?\.?$/.exec(text) ?? [];
  if (!a || !b) return undefined;
  if (a.length === 4) return [formatDay(+a, +b, Number(c))].filter(isDay);
  const thisYear = Number(today.slice(0, 4));
  const inYear = (month: number, day: number): Day => {
    if (c) return formatDay(c.length === 2 ? 2000 + +c : +c, month, day);
    const date = formatDay(thisYear, month, day);
    return date >= today ? date : formatDay(thisYear + 1, month, day);
  };
  return [...new Set([inYear(+b, +a), inYear(+a, +b)])].filter(isDay);
}

function wordReadings(text: string, today: Day): Day[] {
  const period = /^(?:the\s+)?end of\s+(?:the\s+|this\s+)?(.+)$/i.exec(text)?.[1]?.toLowerCase();
  if (period === "year") return [`${today.slice(0, 4)}-12-31`];
  if (period === "week" || period === "next week") {
    return [addDays(today, (period === "week" ? 6 : 13) - weekdayOfNumber(toDayNumber(today)))];
  }
  const words = period === "month" ? "this month" : (period ?? text);
  const [result] = casual.parse(words, new Date(`${today}T12:00`), {
    forwardDate: !/\b(last|ago)\b/i.test(words),
  });
  // A partial match would read "30 February" as February, and a time alone is no date.
  if (!result || result.text.length < words.replace(/[.,]$/, "").length || result.end) return [];
  const { start } = result;
  if (
    (period && !isWholeMonth(result)) ||
    !(start.isCertain("month") || start.isCertain("weekday") || /week|year/i.test(words))
  )
    return [];
  const day = toDay(result, today);
  const isWrongWeekday =
    start.isCertain("weekday") && start.get("weekday") !== new Date(day).getUTCDay();
  return isDay(day) && !isWrongWeekday ? [day] : [];
}

function isWholeMonth({ start, text }: ParsedResult): boolean {
  if (/^(this|next) month$/i.test(text)) return true;
  return start.isCertain("month") && !start.isCertain("day") && !/month|year/i.test(text);
}

function toDay(result: ParsedResult, today: Day): Day {
  const { start, text } = result;
  const [thisYear = 0, thisMonth = 0, thisDay = 0] = today.split("-").map(Number);
  const [year, month, day] = [start.get("year")!, start.get("month")!, start.get("day")!];
  if (/^(this|next) month$/i.test(text))
    return lastDayOf(thisYear, thisMonth + Number(/^n/i.test(text)));
  // A month without a day means its last day, also when it has already begun.
  if (isWholeMonth(result))
    return lastDayOf(month === thisMonth && !start.isCertain("year") ? thisYear : year, month);
  // A month after 31 January is 28 February, not 3 March.
  return /^\D*\d*\s*months?$/i.test(text) && day < Math.min(thisDay, 4)
    ? lastDayOf(year, month - 1)
    : formatDay(year, month, day);
}

function lastDayOf(year: number, month: number): Day {
  return addDays(formatDay(year + Math.floor(month / 12), (month % 12) + 1, 1), -1);
}
