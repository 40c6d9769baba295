import { TaskHelperError } from "../errors.ts";
import type { RunOptions } from "../progress.ts";
import type { Store } from "../storage/record.ts";
import { recordOf } from "../storage/snapshot.ts";
import { readStore, updateStore } from "../storage/store.ts";
import { formatWeek, readWeek, type UsualWeek } from "../time/week.ts";

/** The user's weekly free time, if they have set it. */
export function readFreeTime(store: Store): UsualWeek | undefined {
  const row = readStore(store).rows.at(-1);
  try {
    return row && readWeek(String(recordOf(store.kind, row).week));
  } catch (error) {
    if (!(error instanceof TaskHelperError)) throw error;
    const message = `${store.path} cannot be read: ${error.message}`;
    throw new TaskHelperError("storage", message, error.hint, { cause: error });
  }
}

/** Returns the week that it replaced, as it was written. */
export function writeFreeTime(
  store: Store,
  week: UsualWeek,
  timestamp: number,
  options: RunOptions,
): Promise<string | undefined> {
  const fields = { week: formatWeek(week), timestamp };
  return updateStore(
    store,
    ({ rows, add, replace }) => {
      const row = rows.at(-1);
      const was = row && String(recordOf(store.kind, row).week);
      if (row) replace(row, (stored) => ({ ...stored, ...fields }));
      else add((id) => ({ id, ...fields }));
      return was;
    },
    options,
  );
}
