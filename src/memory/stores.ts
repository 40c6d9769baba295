import { join } from "node:path";
import { TaskHelperError } from "../errors.ts";
import { HISTORY_FILE, historyStore } from "../history/plans.ts";
import { digest } from "../json.ts";
import { simpleStore, type Store } from "../storage/record.ts";

export type Stores = Record<
  | "history"
  | "freeTime"
  | "facts"
  | "notes"
  | "turns"
  | "summaries"
  | "forgotten"
  | "caches"
  | "sent",
  Store
>;

/** Every JSON file in a user's folder. The history comes first, and may be elsewhere. */
export function storesIn(folder: string, historyFile = join(folder, HISTORY_FILE)): Stores {
  const file = (name: string, title: string, textKey: string): Store =>
    simpleStore(join(folder, `${name}.json`), title, textKey);
  return {
    history: historyStore(historyFile),
    freeTime: file("free_time", "record of free time", "week"),
    facts: file("facts", "list of facts", "text"),
    notes: file("notes", "list of notes", "text"),
    turns: file("conversations", "list of conversations", "text"),
    summaries: file("summaries", "list of summaries", "text"),
    forgotten: file("forgotten", "list of forgotten events", "event"),
    caches: file("context_caches", "list of context caches", "digest"),
    sent: file("sent_to_server", "list of shared memories", "memoryId"),
  };
}

const OUR_APP = "task-helper";
const DEFAULT_USER = "default";

/** Whose memory it is. */
export interface Scope {
  app: string;
  user: string;
}

export function scopeOf({ app = OUR_APP, user = DEFAULT_USER }: Partial<Scope>): Scope {
  if (user.trim()) return { app: app.normalize("NFC"), user: user.normalize("NFC") };
  throw new TaskHelperError("input", "The user's name is empty.", "Give a name, or leave it out.");
}

/** Each scope's own folder. Its name is safe on any file system, including one that ignores case. */
export function scopeFolder(dir: string, { app, user }: Scope): string {
  if (app === OUR_APP && user === DEFAULT_USER) return dir;
  const readable = user
    .toLowerCase()
    .replace(/[^a-z\d]+/g, "_")
    .slice(0, 24);
  return join(dir, "users", `${readable}-${digest([app, user]).slice(0, 20)}`);
}
