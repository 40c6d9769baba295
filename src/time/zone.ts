import { Temporal } from "temporal-polyfill";
import type { Day } from "./day.ts";

const MINUTE_MS = 60_000;
const DAY_MS = 24 * 60 * MINUTE_MS;
const WEEK_MS = 7 * DAY_MS;

/** Converts milliseconds. A wall-clock time is counted as if its zone were UTC. */
export interface Zone {
  toInstant: (wall: number) => number;
  toWall: (instant: number) => number;
}

/** An IANA zone, or the system's, which may have no name. Throws for an unknown name. */
export function zoneOf(name: string | undefined): Zone {
  if (name === undefined) {
    return {
      toInstant: (wall) => new Date(new Date(wall).toISOString().slice(0, -1)).getTime(),
      toWall: (instant) => instant - new Date(instant).getTimezoneOffset() * MINUTE_MS,
    };
  }
  const at = (instant: number, zone: string): Temporal.ZonedDateTime =>
    Temporal.Instant.fromEpochMilliseconds(instant).toZonedDateTimeISO(zone);
  const { timeZoneId } = at(0, name);
  return {
    toInstant: byWeek(
      (wall) => at(wall, "UTC").toPlainDateTime().toZonedDateTime(timeZoneId).epochMilliseconds,
    ),
    toWall: byWeek((instant) => instant + at(instant, timeZoneId).offsetNanoseconds / 1e6),
  };
}

/** Speeds up a conversion by remembering its offset for each week in which no clock changes. */
export function byWeek(convert: (time: number) => number): (time: number) => number {
  const offsets = new Map<number, number>();
  const offsetAt = (week: number): number => {
    if (!offsets.has(week)) offsets.set(week, convert(week * WEEK_MS) - week * WEEK_MS);
    return offsets.get(week)!;
  };
  return (time) => {
    const week = Math.floor(time / WEEK_MS);
    return offsetAt(week) === offsetAt(week + 1) ? time + offsetAt(week) : convert(time);
  };
}

/** The half hours that a day lacks because the clocks go forward, in minutes after midnight. */
export function skippedTime(day: Day, { toInstant, toWall }: Zone): [from: number, to: number][] {
  const midnight = Date.parse(day);
  if (toInstant(midnight + DAY_MS) - toInstant(midnight - DAY_MS) >= 2 * DAY_MS) return [];
  return Array.from({ length: 48 }, (_, at): [number, number] => [at * 30, at * 30 + 30]).filter(
    ([from]) => toWall(toInstant(midnight + from * MINUTE_MS)) !== midnight + from * MINUTE_MS,
  );
}
