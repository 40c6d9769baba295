import { TaskHelperError } from "../errors.ts";
import { isObject, type JsonObject } from "../json.ts";
import type { RunOptions } from "../progress.ts";
import type { Store } from "../storage/record.ts";
import { recordOf } from "../storage/snapshot.ts";
import { readRecords, updateStore } from "../storage/store.ts";
import { type DayRange, isDay } from "../time/day.ts";
import { readWeek, type UsualWeek } from "../time/week.ts";

/** What the user has said about their time, as it is stored. */
export interface Availability {
  /** The usual week, as `readWeek` takes it. Empty until it is set. */
  week: string;
  /** In order, and without overlaps. */
  away: DayRange[];
  /** Absolute paths, and addresses, which are secrets. */
  calendars: string[];
}

type AvailabilityFile = Store;

function isRange(value: unknown): value is DayRange {
  return isObject(value) && isDay(value.from) && isDay(value.to);
}

function availabilityOf({ week = "", away, calendars }: JsonObject = {}): Availability {
  return {
    week: String(week),
    away: [away].flat().filter(isRange),
    calendars: [calendars].flat().filter((source) => typeof source === "string"),
  };
}

export function readAvailability(file: AvailabilityFile, _options?: RunOptions): Availability {
  return availabilityOf(readRecords(file).at(-1));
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
  return updateStore(
    file,
    ({ rows, add, replace }) => {
      const row = rows.at(-1);
      const before = availabilityOf(row && recordOf(file.kind, row));
      const after = change(before);
      if (JSON.stringify(after) !== JSON.stringify(before)) {
        if (row) replace(row, (stored) => ({ ...stored, ...after, timestamp }));
        else add((id) => ({ id, ...after, timestamp }));
      }
      return { before, after };
    },
    options,
  );
}
