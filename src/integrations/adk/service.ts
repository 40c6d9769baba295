import type { BaseMemoryService, Event, Session } from "@google/adk";
import type { ForgetTarget } from "../../app/forget.ts";
import { share } from "../../app/remote.ts";
import type { App } from "../../app/task-helper.ts";
import { TaskHelperError } from "../../errors.ts";
import type { Item } from "../../memory/recall/corpus.ts";
import { type NewTurn, readForgotten, readTurns } from "../../memory/turns.ts";
import type { RunOptions } from "../../progress.ts";
import { appFor, type MemorySettings } from "../library.ts";
import {
  type Entry,
  exchangeKey,
  fromEntry,
  fromEvent,
  type Metadata,
  toEntry,
} from "./entries.ts";

/** What `createMemoryService` takes. */
export interface MemoryServiceOptions extends MemorySettings {
  /** How many entries a search returns. The default is 5. */
  topK?: number | undefined;
  /** Used in place of every caller's app name. `task-helper` shares the command line's memory. */
  appName?: string | undefined;
  /** Receives warnings, such as that the embedder is down. The default is `console.warn`. */
  onWarning?: ((message: string) => void) | undefined;
}

export interface Scope {
  appName: string;
  userId: string;
}

/** For the plugin and the tools, and not a part of the interface. */
export const INTERNALS = Symbol("internals");

interface Internals {
  open: (scope: Scope) => App;
  /** The ids of the events that a run is answering just now, which are not yet the past. */
  inFlight: Set<string>;
  options: RunOptions & { topK: number; except: (item: Item) => boolean };
}

/** A durable, ranked ADK memory service. Each app and user pair has its own memory. */
export interface MemoryService extends BaseMemoryService {
  /** Adds a session's new events. Adding it again adds no duplicates and nothing that was deleted. */
  addSessionToMemory(session: Session): Promise<void>;
  /** Adds some events, with or without a session. */
  addEventsToMemory(
    request: Scope & { events: Event[]; sessionId?: string; customMetadata?: Metadata },
  ): Promise<void>;
  /** Adds texts directly. */
  addMemory(request: Scope & { memories: Entry[]; customMetadata?: Metadata }): Promise<void>;
  /** The best matches among events, facts, notes and plans. */
  searchMemory(request: Scope & { query: string }): Promise<{ memories: Entry[] }>;
  /** Deletes one entry for good. An unknown id does nothing. */
  deleteMemory(request: Scope & { id: string }): Promise<void>;
  /** Deletes a session's entries for good. */
  deleteSessionMemory(request: Scope & { sessionId: string }): Promise<void>;
  /** Deletes all of a user's events, facts and notes. Plans stay. */
  deleteUserMemory(request: Scope): Promise<void>;
  readonly [INTERNALS]: Internals;
}

/** Makes a memory service for an ADK `Runner`. It ingests nothing until it is asked to. */
export function createMemoryService(settings: MemoryServiceOptions): MemoryService {
  // oxlint-disable-next-line no-console -- ADK's interface has no other way to pass on a warning
  const { topK = 5, onWarning = console.warn } = settings;
  const { outages } = appFor(settings).workspace;
  const inFlight = new Set<string>();
  const options: Internals["options"] = {
    topK,
    except: ({ turn }) => inFlight.has(turn?.eventId ?? ""),
    onProgress: (progress) => progress.type === "notice" && onWarning(progress.message),
  };
  const open = ({ appName, userId }: Scope): App => {
    // A missing name must not fall back to the command line's own memory.
    if (typeof userId !== "string" || typeof (settings.appName ?? appName) !== "string") {
      throw new TaskHelperError(
        "input",
        "A memory belongs to an app and a user.",
        "Pass appName and userId.",
      );
    }
    return appFor({ ...settings, user: userId }, { app: settings.appName ?? appName, outages });
  };
  const add = async (scope: Scope, turns: NewTurn[]): Promise<void> => {
    const app = open(scope);
    if (turns.length === 0) return;
    await app.saveTurns(turns, options);
    await share(app.workspace, options);
  };
  const ingest = async (
    scope: Scope,
    events: Event[],
    session: string,
    metadata?: Metadata,
  ): Promise<void> => {
    const isForgotten = readForgotten(open(scope).workspace.stores);
    const kept = events.filter((event) => !isForgotten(exchangeKey(event)));
    await add(
      scope,
      kept.flatMap((event) => fromEvent(event, session, metadata)),
    );
  };
  const remove = async (scope: Scope, target: ForgetTarget): Promise<void> => {
    try {
      await open(scope).forget(target, options);
    } catch (error) {
      if (!(error instanceof TaskHelperError && error.code === "not_found")) throw error;
    }
  };

  return {
    [INTERNALS]: { open, inFlight, options },
    addSessionToMemory: (session) => ingest(session, session.events, session.id),
    addEventsToMemory: ({ events, sessionId = "", customMetadata, ...scope }) =>
      ingest(scope, events, sessionId, customMetadata),
    async addMemory({ memories, customMetadata, ...scope }) {
      if (memories.length === 0)
        throw new TaskHelperError("input", "There are no memories to add.", "Give at least one.");
      await add(
        scope,
        memories.map((entry) => fromEntry(entry, customMetadata)),
      );
    },
    async searchMemory({ query, ...scope }) {
      const found = query.trim()
        ? await open(scope).recall(query, { ...options, limit: topK })
        : [];
      return { memories: found.map(toEntry) };
    },
    async deleteMemory({ id, ...scope }) {
      const turns = readTurns(open(scope).workspace.stores.turns);
      // An id that a search gave wins over a caller's own that looks the same.
      const own = turns.some((turn) => `t${turn.id}` === id)
        ? []
        : turns.filter(({ eventId }) => eventId === id);
      const names = own.length > 0 ? own.map((turn) => `t${turn.id}`) : [id];
      // A bare number is a plan, which is not this service's to delete.
      await remove(scope, { names: names.filter((name) => !/^\d+$/.test(name)) });
    },
    deleteSessionMemory: ({ sessionId, ...scope }) => remove(scope, { session: sessionId }),
    deleteUserMemory: (scope) => remove(scope, { all: true }),
  };
}
