import { TaskHelperError } from "../errors.ts";
import { searchablePlans } from "../history/plans.ts";
import { isRemoteId } from "../memory/mirror.ts";
import { mentionsOf } from "../memory/recall/mentions.ts";
import { dropVectors } from "../memory/recall/vector-cache.ts";
import { hasKey, readSaved, type Saved } from "../memory/saved.ts";
import { removeSummaries } from "../memory/summaries.ts";
import { hideTurns, readTurns, removeTurns, sessionNames, type Turn } from "../memory/turns.ts";
import type { RunOptions } from "../progress.ts";
import { clearBackups } from "../storage/backups.ts";
import { among } from "../storage/snapshot.ts";
import { removeFromStore, whileLocked } from "../storage/store.ts";
import { notKnown } from "./memories.ts";
import type { Memory } from "./recall.ts";
import { forgetShared, shareRemoval } from "./remote.ts";
import type { Workspace } from "./workspace.ts";

/** What to forget. */
export interface ForgetTarget {
  /** Ids such as `f4`, `n2` and `t17`, or keys. */
  names?: string[] | undefined;
  /** A whole conversation. */
  session?: string | undefined;
  /** Every fact, note and conversation. Plans stay. */
  all?: boolean | undefined;
}

/** What forgetting did. */
export interface Forgotten {
  removed: Memory[];
  /** How many summaries went with it. They are made again when needed. */
  summaries: number;
  /** Whatever has a forgotten fact's words in its own text. */
  remaining: Trace[];
}

/** Removes memories from their files, and from vectors, summaries and backups. */
export async function forget(
  workspace: Workspace,
  target: ForgetTarget,
  options: RunOptions,
): Promise<Forgotten> {
  const { stores, folder } = workspace;
  const { names = [], all } = target;
  const { facts, notes, turns } = resolve(workspace, {
    ...target,
    names: names.filter((name) => !isRemoteId(name)),
  });
  const elsewhere = await forgetShared(workspace, { ids: names.filter(isRemoteId), all }, options);
  const removed: Memory[] = [
    ...elsewhere,
    ...facts.map(({ id, ...rest }) => ({ ...rest, id: `f${id}`, kind: "fact" as const })),
    ...notes.map(({ id, key, title, text, timestamp }) => ({
      id: `n${id}`,
      kind: "note" as const,
      key,
      text: title ?? text,
      timestamp,
    })),
    ...turns.map(({ id, text, timestamp, author, session }) => ({
      id: `t${id}`,
      kind: "turn" as const,
      text,
      timestamp,
      author,
      session,
    })),
  ];
  // The copies go first: if we are stopped, the originals are still there to be forgotten again.
  const traces = await hideTraces(workspace, { facts, notes }, options);
  const sessions = new Set(turns.map(({ session }) => session));
  const summaries = await removeSummaries(
    stores.summaries,
    (session) => !!target.all || sessions.has(session),
    options,
  );
  await dropVectors(
    folder,
    removed.map(({ id }) => id),
    options,
  );
  await removeTurns(stores, turns, options);
  for (const [store, records] of [
    [stores.facts, facts],
    [stores.notes, notes],
  ] as const) {
    if (records.length > 0) await removeFromStore(store, (rows) => among(rows, records), options);
  }
  // A backup may hold broken pieces that match no record.
  for (const store of target.all
    ? [stores.facts, stores.notes, stores.turns, stores.summaries]
    : []) {
    await whileLocked(store, clearBackups, options);
  }
  await shareRemoval(workspace, options);
  const gone = new Set(removed.map(({ id }) => id));
  return {
    removed,
    summaries: summaries + traces.summaries,
    remaining: traces.remaining.filter(({ id }) => !gone.has(id)),
  };
}

/** Everything that the target names. One name that is not known is an error, and nothing goes. */
function resolve(
  { stores }: Workspace,
  { names = [], session, all }: ForgetTarget,
): { facts: Saved[]; notes: Saved[]; turns: Turn[] } {
  const unmatched = new Set(names);
  const isNamed = (id: string, saved: Pick<Saved, "key">): boolean => {
    const matching = names.filter(
      (name) => name.trim().toLowerCase() === id || hasKey(saved, name),
    );
    for (const name of matching) unmatched.delete(name);
    return !!all || matching.length > 0;
  };
  const facts = readSaved(stores.facts).filter((fact) => isNamed(`f${fact.id}`, fact));
  const notes = readSaved(stores.notes).filter((note) => isNamed(`n${note.id}`, note));
  const everyTurn = readTurns(stores.turns);
  const chosen = new Set(
    everyTurn
      .filter((turn) => isNamed(`t${turn.id}`, {}) || turn.session === session)
      .map(({ id }) => id),
  );

  const [unknown] = unmatched;
  if (unknown !== undefined && /^\d+$/.test(unknown)) {
    throw new TaskHelperError(
      "input",
      `${unknown} is a plan's number.`,
      `Run: task-helper delete ${unknown}`,
    );
  }
  if (unknown !== undefined) {
    const { code, message, hint } = notKnown(unknown);
    throw new TaskHelperError(
      code,
      names.length > 1 ? `${message} Nothing was forgotten.` : message,
      hint,
    );
  }
  if (session !== undefined && !everyTurn.some((turn) => turn.session === session)) {
    const latest = sessionNames(stores.turns).slice(0, 5).join(", ");
    const hint = latest ? `The latest are: ${latest}` : "No conversation is stored.";
    throw new TaskHelperError("not_found", `There is no session "${session}".`, hint);
  }
  // A reply usually says its question again.
  return {
    facts,
    notes,
    turns: everyTurn.filter(({ id, replyTo = 0 }) => chosen.has(id) || chosen.has(replyTo)),
  };
}

// A forgotten fact may also stand in the text of turns, notes and plans.

export interface Trace {
  id: string;
  kind: Memory["kind"];
  /** The forgotten words that it has. None if it only drew on what was forgotten. */
  words: string[];
  /** Its line with most of them, by which the user can tell a real mention from chance. */
  line: string;
  /** A turn that is no longer recalled. */
  hidden: boolean;
}

/** Hides the turns that stated, repeated or drew on these, and lists whatever has a fact's words. */
export async function hideTraces(
  { stores, folder }: Workspace,
  { facts, notes }: { facts: Saved[]; notes: Saved[] },
  options: RunOptions,
): Promise<{ summaries: number; remaining: Trace[] }> {
  if (facts.length + notes.length === 0) return { summaries: 0, remaining: [] };
  const turns = readTurns(stores.turns);
  const holders = [
    ...turns.map(({ id, text, timestamp }) => ({
      id: `t${id}`,
      kind: "turn" as const,
      text,
      timestamp,
    })),
    ...readSaved(stores.notes).map(({ id, text }) => ({
      id: `n${id}`,
      kind: "note" as const,
      text,
      timestamp: 0,
    })),
    ...searchablePlans(stores.history).map(({ id, words, timestamp }) => ({
      id: String(id),
      kind: "plan" as const,
      text: words,
      timestamp,
    })),
  ];
  const gone = new Set([...facts.map(({ id }) => `f${id}`), ...notes.map(({ id }) => `n${id}`)]);
  const drewOn = new Set(
    turns.flatMap(({ id, replyTo, sources }) =>
      sources?.some((source) => gone.has(source)) ? [`t${id}`, `t${replyTo}`] : [],
    ),
  );
  const mentions = facts.map((fact) =>
    mentionsOf(
      fact,
      holders.map(({ text }) => text),
    ),
  );
  const remaining = holders.flatMap(({ id, kind, text, timestamp }, at): Trace[] => {
    // A few shared words count only in what was written with the fact at hand.
    const own = mentions
      .map((each) => each[at]!)
      .filter(({ states }, index) => states || timestamp >= facts[index]!.timestamp);
    const words = [...new Set(own.flatMap((mention) => mention.words))];
    const hidden = kind === "turn" && (drewOn.has(id) || own.some(({ echoes }) => echoes));
    if (!hidden && words.length === 0) return [];
    return [{ id, kind, words, line: lineWith(words, text), hidden }];
  });

  const hiddenIds = new Set(remaining.filter((trace) => trace.hidden).map(({ id }) => id));
  const hidden = turns.filter(({ id }) => hiddenIds.has(`t${id}`));
  await hideTurns(stores.turns, hidden, options);
  await dropVectors(folder, [...hiddenIds], options);
  const isTainted = (session: string, text: string): boolean =>
    hidden.some((turn) => turn.session === session) ||
    facts.some((fact) => mentionsOf(fact, [text])[0]!.words.length > 0);
  return { summaries: await removeSummaries(stores.summaries, isTainted, options), remaining };
}

function lineWith(words: string[], text: string): string {
  const lines = text.split("\n");
  const counts = mentionsOf({ text: words.join(" ") }, lines).map((each) => each.words.length);
  const most = counts.reduce((a, b) => Math.max(a, b));
  return lines[counts.indexOf(most)]!.trim();
}
