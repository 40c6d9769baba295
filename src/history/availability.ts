import { TaskHelperError } from "../errors.ts";
import { isObject } from "../json.ts";
import type { RunOptions } from "../progress.ts";
import { type Collection, collection } from "../storage/collection.ts";
import { type DayRange, isDay } from "../time/day.ts";
import { readWeek, type UsualWeek } from "../time/week.ts";
import { type Part, partOf } from "./journal-part.ts";
import { type Journaled, journaled } from "./journal.ts";

/** What the user has said about their time, as it is stored. */
export interface Availability {
  /** The usual week, as `readWeek` takes it. Empty until it is set. */
  week: string;
  /** In order, and without overlaps. */
  away: DayRange[];
  /** Absolute paths, and addresses, which are secrets. */
  calendars: string[];
}

export type AvailabilityFile = Collection<Availability & { id: number; timestamp: number }> &
  Journaled;

/** A list of one record. */
export function availabilityFile(path: string): AvailabilityFile {
  return collection(path, {
    title: "record of free time",
    textKey: "week",
    read: ({ id, timestamp, week, away, calendars }) => ({
      id,
      timestamp,
      week: String(week),
      away: [away].flat().filter(isRange),
      calendars: [calendars].flat().filter((source) => typeof source === "string"),
    }),
  });
}

function isRange(value: unknown): value is DayRange {
  return isObject(value) && isDay(value.from) && isDay(value.to);
}

function latest(records: Availability[]): Availability {
  const { week = "", away = [], calendars = [] } = records.at(-1) ?? {};
  return { week, away, calendars };
}

export function readAvailability(file: AvailabilityFile, options?: RunOptions): Availability {
  return latest(file.read(options));
}

/** The week that the user has set, if any. */
export function usualWeek(file: AvailabilityFile, { week }: Availability): UsualWeek | undefined {
  try {
    return week ? readWeek(week) : undefined;
  } catch (error) {
    if (!(error instanceof TaskHelperError)) throw error;
    const message = `${file.path} cannot be read: ${error.message}`;
    throw new TaskHelperError("storage", message, "Set your free time again.", { cause: error });
  }
}

/** The one way to change the week, the days away or the calendars. `change` may run twice. */
export function changeAvailability(
  file: AvailabilityFile,
  change: (now: Availability) => Availability,
  timestamp: number,
  options: RunOptions,
): Promise<{ before: Availability; after: Availability }> {
  const write = (toJournal: (parts: Part[]) => void) =>
    file.update(({ items, add, put }) => {
      const record = items().at(-1);
      const before = latest(items());
      const after = change(before);
      if (JSON.stringify(after) !== JSON.stringify(before)) {
        toJournal([partOf(before, after)]);
        if (record) put({ ...record, ...after, timestamp });
        else add((id) => ({ id, ...after, timestamp }));
      }
      return { before, after };
    }, options);
  return journaled(file, write, options);
}
