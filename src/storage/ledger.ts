import { basename, dirname, join } from "node:path";
import { TaskHelperError } from "../errors.ts";
import { isObject } from "../json.ts";
import { readBytes } from "./list-file.ts";
import { replaceFile } from "./replace.ts";

/** What must outlive a file's last record. The tutorial's format leaves no room for it inside. */
export interface Ledger {
  /** The highest id ever issued. */
  lastId: number;
  /** How many entries of another kind the file had, so that those alone do not make it foreign. */
  others: number;
}

const ledgerPath = (path: string): string => join(dirname(path), `.${basename(path)}.ids`);

export function readLedger(path: string): Ledger {
  const text = readBytes(ledgerPath(path)).toString().trim();
  if (!text) return { lastId: 0, others: 0 };
  let cause: unknown;
  try {
    const ledger = JSON.parse(text) as unknown;
    if (isObject(ledger) && Number.isSafeInteger(ledger.lastId)) {
      return { lastId: Number(ledger.lastId), others: Number(ledger.others) || 0 };
    }
  } catch (error) {
    cause = error;
  }
  throw new TaskHelperError(
    "storage",
    `${ledgerPath(path)}, which records the last id issued, is damaged.`,
    "Delete it: ids will go on from the highest one in use.",
    { cause },
  );
}

export function writeLedger(path: string, ledger: Ledger): void {
  replaceFile(ledgerPath(path), [Buffer.from(`${JSON.stringify(ledger)}\n`)]);
}
