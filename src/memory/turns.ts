import { digest } from "../json.ts";
import type { RunOptions } from "../progress.ts";
import type { Store, StoredRecord } from "../storage/record.ts";
import { among } from "../storage/snapshot.ts";
import { readRecords, removeFromStore, updateStore } from "../storage/store.ts";
import type { Stores } from "./stores.ts";

/** One message of a conversation. */
export interface Turn {
  id: number;
  session: string;
  /** `user`, or the name of the agent or person who spoke. */
  author: string;
  text: string;
  timestamp: number;
  /** The message that this one answers. */
  replyTo?: number | undefined;
  /** Another program's id for it, by which it is stored only once. */
  eventId?: string | undefined;
  /** That program's id for the exchange, by which it can be rewound. */
  invocationId?: string | undefined;
  /** That program's own data about it. */
  metadata?: unknown;
  /** The ids of the facts and notes that it saved, repeated or drew on. */
  sources?: string[] | undefined;
  /** It stated or repeated a fact that was forgotten, so no model or search gets it. */
  hidden?: boolean | undefined;
}

export type NewTurn = Omit<Turn, "id">;

/** `forgotten` has digests of forgotten events, so that ingesting them again does nothing. */
type TurnStores = Pick<Stores, "turns" | "forgotten">;

export function readTurns(store: Store): Turn[] {
  return readRecords(store).map(toTurn);
}

/** Appends turns, except events that are stored already or were forgotten. */
export function addTurns(
  stores: TurnStores,
  turns: NewTurn[],
  options: RunOptions,
): Promise<Turn[]> {
  const hasEvents = turns.some(({ eventId }) => eventId !== undefined);
  return updateStore(
    stores.turns,
    ({ rows, add }) => {
      const seen = new Set(rows.flatMap(({ picked }) => (picked ? eventKeys(picked) : [])));
      const forgotten = hasEvents ? readForgotten(stores) : () => false;
      return turns.flatMap((turn) => {
        const keys = eventKeys(turn);
        if (keys.some((key) => seen.has(key) || forgotten(key))) return [];
        for (const key of keys) seen.add(key);
        return [add((id) => ({ id, ...turn }))];
      });
    },
    { ...options, pick: () => hasEvents },
  );
}

export async function removeTurns(
  stores: TurnStores,
  turns: Turn[],
  options: RunOptions,
): Promise<void> {
  if (turns.length === 0) return;
  // Written first, so that a crash in between cannot let them back in.
  await markForgotten(stores, turns.flatMap(eventKeys), options);
  await removeFromStore(stores.turns, (rows) => among(rows, turns), options);
}

/** Tells whether a key was marked as forgotten. */
export function readForgotten(stores: TurnStores): (key: string) => boolean {
  const digests = new Set(readRecords(stores.forgotten).map(({ event }) => event));
  return (key) => digests.size > 0 && digests.has(digest(key));
}

export async function markForgotten(
  stores: TurnStores,
  keys: string[],
  options: RunOptions,
): Promise<void> {
  if (keys.length === 0) return;
  await updateStore(
    stores.forgotten,
    ({ add }) => keys.map((key) => add((id) => ({ id, event: digest(key), timestamp: 0 }))),
    options,
  );
}

export async function hideTurns(store: Store, turns: Turn[], options: RunOptions): Promise<void> {
  if (turns.length === 0) return;
  await updateStore(
    store,
    ({ rows, replace }) => {
      for (const row of among(rows, turns)) replace(row, (stored) => ({ ...stored, hidden: true }));
    },
    options,
  );
}

/** An event is known by its id in its session, and also when it comes again without the session. */
function eventKeys({
  session,
  eventId,
  timestamp,
  text,
}: Partial<Record<"session" | "eventId" | "timestamp" | "text", unknown>>): string[] {
  if (eventId === undefined) return [];
  return [JSON.stringify([session, eventId]), JSON.stringify([eventId, timestamp, text])];
}

function toTurn(record: StoredRecord): Turn {
  const { id, session, author, text, timestamp, replyTo, eventId, metadata, sources, hidden } =
    record;
  return {
    id,
    session: typeof session === "string" ? session : "",
    author: typeof author === "string" ? author : "user",
    text: String(text),
    timestamp,
    replyTo: typeof replyTo === "number" ? replyTo : undefined,
    eventId: typeof eventId === "string" ? eventId : undefined,
    invocationId: typeof record.invocationId === "string" ? record.invocationId : undefined,
    metadata,
    sources: Array.isArray(sources) ? sources.map(String) : undefined,
    hidden: hidden === true,
  };
}

/** The conversations, the one last spoken in first. */
export function sessionNames(store: Store): string[] {
  return [
    ...new Set(
      readTurns(store)
        .map(({ session }) => session)
        .toReversed(),
    ),
  ];
}
