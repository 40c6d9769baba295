// The latest changes to plans and availability, so that each can be taken back.
//
// An entry is written before the change that it describes, with the journal's lock held over both.
// A kill between the two leaves an entry whose `before` is what is stored, which undo passes over.
import { TaskHelperError } from "../errors.ts";
import { isObject } from "../json.ts";
import { notify, type RunOptions } from "../progress.ts";
import { type Collection, collection, type Editor } from "../storage/collection.ts";
import type { Part } from "./journal-part.ts";

const ENTRIES_KEPT = 100;
const CHARACTERS_KEPT = 500_000;
/** Old entries go several at a time, because a removal costs more than an addition. */
const SLACK = 1.2;

/** One command's changes. */
export interface Entry {
  id: number;
  timestamp: number;
  /** `availability`, `plans`, or the path of a history that is outside the data folder. */
  subject: string;
  parts: Part[];
  /** Plans that were deleted, which stops one undo: its user expects those plans back. */
  deleted?: number[] | undefined;
}

export type Journal = Collection<Entry>;

/** A file whose changes are recorded: where, and under what name. */
export interface Journaled {
  recorder?: { journal: Journal; subject: string } | undefined;
}

export function journalFile(path: string): Journal {
  const isPart = (part: unknown): part is Part => isObject(part) && isObject(part.old);
  return collection<Entry>(path, {
    title: "undo journal",
    textKey: "subject",
    read: ({ id, timestamp, subject, parts, deleted }) => ({
      id,
      timestamp,
      subject: String(subject),
      parts: Array.isArray(parts) ? parts.filter(isPart) : [],
      deleted: Array.isArray(deleted) ? deleted.map(Number) : undefined,
    }),
  });
}

/** Runs a write, which must call `record` just before it saves. Without a recorder it only writes. */
export async function journaled<T>(
  { recorder }: Journaled,
  write: (record: (parts: Part[]) => void) => Promise<T>,
  options: RunOptions,
): Promise<T> {
  const fault = recorder && faultOf(recorder.journal);
  if (!recorder || fault) {
    // The user's change matters more than being able to take it back.
    const result = await write(() => {});
    if (fault) notify(options, "notUndoable", fault);
    return result;
  }
  const { journal, subject } = recorder;
  return journal.locked(
    (update) =>
      write((all) => {
        const parts = all.filter(({ before, after }) => before !== after);
        if (parts.length > 0) update((editor) => append(editor, { subject, parts }));
      }),
    options,
  );
}

function append({ items, add, drop }: Editor<Entry>, entry: Omit<Entry, "id" | "timestamp">): void {
  for (const { id } of overflow(items())) drop(id);
  add((id) => ({ id, timestamp: Math.floor(Date.now() / 1000), ...entry }));
}

function faultOf(journal: Journal): string | undefined {
  try {
    journal.checkWritable();
    journal.read();
    return undefined;
  } catch (error) {
    if (error instanceof TaskHelperError) return error.message;
    throw error;
  }
}

function overflow(entries: Entry[]): Entry[] {
  let size = 0;
  const loads = entries.toReversed().map((entry, newer) => {
    size += JSON.stringify(entry).length;
    return Math.max((newer + 1) / ENTRIES_KEPT, size / CHARACTERS_KEPT);
  });
  if ((loads.at(-1) ?? 0) < SLACK) return [];
  return entries.slice(0, loads.filter((load) => load > 1).length);
}

/** Runs the deletion of some plans, once all that was recorded of them has gone. */
export async function withoutPlans<T>(
  { recorder }: Journaled,
  ids: number[],
  remove: () => Promise<T>,
  options: RunOptions,
): Promise<T> {
  if (!recorder?.journal.read().length) return remove();
  const { journal, subject } = recorder;
  return journal.locked((update) => {
    update(({ items, put, drop }) => {
      for (const entry of items().filter((each) => each.subject === subject)) {
        const parts = entry.parts.filter(({ plan = 0 }) => !ids.includes(plan));
        if (parts.length === 0) drop(entry.id);
        else if (parts.length < entry.parts.length) put({ ...entry, parts });
      }
    });
    update((editor) => append(editor, { subject, parts: [], deleted: ids }));
    return remove();
  }, options);
}

/**
 * Removes the entries whose old text must go, and all before them, so that undo never jumps over a
 * change. `areDoomed` answers for each entry's text.
 */
export async function scrubJournal(
  journal: Journal,
  areDoomed: (texts: string[]) => boolean[],
  options: RunOptions,
): Promise<void> {
  const entries = journal.read();
  const texts = entries.map(({ parts }) => parts.flatMap(({ old }) => textsIn(old)).join("\n"));
  const last = entries[areDoomed(texts).lastIndexOf(true)];
  if (last) await journal.remove(({ id }) => id <= last.id, options);
}

/** The user's words, without ours. */
function textsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  if (Array.isArray(value)) return value.flatMap(textsIn);
  if (!isObject(value)) return [];
  return Object.entries(value).flatMap(([key, each]) => (key === "status" ? [] : textsIn(each)));
}
