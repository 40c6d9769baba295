// The words of a large history, kept on disk. Each plan is in it under the checksum of its entry,
// so no write need touch it: the few plans that have changed since are searched as plain text.
import type { History, PlanText } from "../../history/plans.ts";
import { type Finder, indexWords, searchIndex, type WordIndex } from "./words.ts";

/** Raise it when a plan's words would come out differently. */
const VERSION = "1";
/** With more changed plans than this, the index is made again. */
const MOST_CHANGED = 100;

/** A plan that is searched through the index. Its `words` are then only its goal's line. */
export interface Indexed {
  /** Shared by all of them. Text `2 * row` is a whole plan, and the next is its goal. */
  find: Finder;
  row: number;
  /** Of its whole text. */
  length: number;
}

interface PlanIndex extends WordIndex {
  sums: Uint32Array;
  lengths: Uint32Array;
  goals: string[];
}

export const goalOf = (words: string): string => words.slice(0, words.indexOf("\n"));

/** Every plan, in the order of the file. */
export function searchablePlans({ texts, stored }: History): (PlanText & { indexed?: Indexed })[] {
  const { table, wordsFile } = stored;
  const index = decode(wordsFile?.read());
  const changed = new Set<number>();
  table.ids.forEach((id, row) => index?.sums[row] === table.sums[row] || changed.add(id));
  if (!index || changed.size > MOST_CHANGED || index.sums.length > table.ids.length) {
    const plans = texts();
    wordsFile?.write(() => encode(plans, stored.table.sums));
    return plans;
  }
  const fresh = new Map(texts(changed).map((plan) => [plan.id, plan]));
  if (stored.table !== table) return texts();
  const find = searchIndex(index);
  return Array.from(
    table.ids,
    (id, row) =>
      fresh.get(id) ?? {
        id,
        timestamp: table.timestamps[row]!,
        words: `${index.goals[row]}\n`,
        indexed: { find, row, length: index.lengths[row]! },
      },
  );
}

function encode(plans: PlanText[], sums: Float64Array): NodeJS.TypedArray[] {
  const texts = plans.flatMap(({ words }) => [words, goalOf(words)]);
  const { vocabulary, offsets, starts, occurrences } = indexWords(texts);
  const goals = plans.map(({ words }) => goalOf(words)).join("\n");
  const lengths = Uint32Array.from(plans, ({ words }) => words.length);
  // UTF-16 keeps every code unit, even half of a pair.
  const strings = [VERSION, vocabulary, goals].map((text) => Buffer.from(text, "utf16le"));
  return [...strings, Uint32Array.from(sums), lengths, offsets, starts, occurrences];
}

function decode(parts: Buffer[] = []): PlanIndex | undefined {
  const text = (at: number): string => parts[at]?.toString("utf16le") ?? "";
  if (text(0) !== VERSION) return undefined;
  const numbers = (at: number): Uint32Array =>
    new Uint32Array(parts[at]!.buffer, parts[at]!.byteOffset, parts[at]!.length / 4);
  return {
    vocabulary: text(1),
    goals: text(2).split("\n"),
    sums: numbers(3),
    lengths: numbers(4),
    offsets: numbers(5),
    starts: numbers(6),
    occurrences: numbers(7),
  };
}
