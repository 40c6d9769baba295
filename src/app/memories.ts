import { TaskHelperError } from "../errors.ts";
import { factItem } from "../memory/recall/corpus.ts";
import { dropVectors } from "../memory/recall/vector-cache.ts";
import { hasKey, readSaved, save, type Saved } from "../memory/saved.ts";
import type { RunOptions } from "../progress.ts";
import { checkedText, oneLine } from "../text.ts";
import { type Memory, toMemory } from "./recall.ts";
import { share } from "./remote.ts";
import type { Workspace } from "./workspace.ts";

const LONGEST_NOTE = 2_000_000;

/** A fact or note, as saved. */
export interface Remembered {
  id: string;
  key?: string | undefined;
  text: string;
  /** Unix seconds. */
  timestamp: number;
  /** `known` means that it was there already. */
  outcome: "added" | "known" | "replaced";
  /** The value that its key had before. */
  was?: string;
}

/** How to remember a text. */
export interface RememberOptions extends RunOptions {
  /** A name for it. Remembering under the same key again replaces the value. */
  key?: string | undefined;
  /** Saves the text as a note with this title: searched when it is relevant, not always sent. */
  title?: string | undefined;
}

export async function remember(
  workspace: Workspace,
  typed: string,
  options: RememberOptions,
): Promise<Remembered> {
  const isNote = options.title !== undefined;
  const fresh = {
    ...(options.key !== undefined && { key: checkedKey(options.key) }),
    ...(options.title !== undefined && {
      title: oneLine(checkedText("title", options.title, 300)),
    }),
    text: isNote ? checkedText("note", typed, LONGEST_NOTE) : checkedText("fact", typed),
    timestamp: workspace.timestamp(),
  };
  const { saved, ...result } = await save(
    workspace.stores[isNote ? "notes" : "facts"],
    fresh,
    options,
  );
  const id = `${isNote ? "n" : "f"}${saved.id}`;
  if (result.outcome === "replaced") await dropVectors(workspace.folder, [id], options);
  await share(workspace, options);
  return { id, key: saved.key, text: saved.text, timestamp: saved.timestamp, ...result };
}

export function listFacts({ stores }: Workspace): Memory[] {
  return readSaved(stores.facts).map((fact) => toMemory(factItem(fact)));
}

/** The fact or note with this key. */
export function recallKey({ stores }: Workspace, key: string): Memory {
  const find = (all: Saved[]): Saved | undefined => all.find((saved) => hasKey(saved, key));
  const fact = find(readSaved(stores.facts));
  if (fact) return toMemory(factItem(fact));
  const note = find(readSaved(stores.notes));
  if (note)
    return {
      id: `n${note.id}`,
      kind: "note",
      key: note.key,
      text: note.text,
      timestamp: note.timestamp,
    };
  throw notKnown(key);
}

export function notKnown(name: string): TaskHelperError {
  return new TaskHelperError(
    "not_found",
    `"${name}" is not known.`,
    "`task-helper recall` lists what is.",
  );
}

function checkedKey(typed: string): string {
  const key = oneLine(checkedText("key", typed, 100));
  if (!/^([fnt]?\d+|r[\da-f]{8})$/i.test(key)) return key;
  throw new TaskHelperError(
    "input",
    `The key "${key}" could be taken for an id.`,
    "Use a word, such as employer.",
  );
}
