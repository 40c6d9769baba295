import type { Item } from "./corpus.ts";
import { GENERIC_WORDS } from "./english.ts";
import { applySignals, type Neighbours, neighboursOf, readQuery } from "./signals.ts";
import { stemOf, type Term, termsOf } from "./terms.ts";
import { scanTexts } from "./words.ts";

const K1 = 1.2;
const B = 0.5;
/** A plan's goal says what it is about. */
const HEADLINE_WEIGHT = 2;

/** Nearness from which an item is a match, and from which it is worth a model's attention unasked. */
export const NEAR = { any: 0.12, related: 0.2 };
/** Scores are fused as shares of the best. These keep a weak best from counting as a strong one. */
const FLOOR = { keywords: 1, meaning: 0.4 };

/**
 * `any` is for someone who searches, `related` for background that nobody asked for, and `all`
 * only orders the items.
 */
export type Strictness = "all" | "any" | "related";

/** The items that match by keyword or by meaning, best first. Of equals, turns keep their order and the rest come newest first. */
export function rank(
  items: Item[],
  query: string,
  strictness: Strictness,
  meaning?: Float64Array,
): Item[] {
  const { topic, speakers } = readQuery(query, items);
  const neighbours = neighboursOf(items);
  const keywords = scoreKeywords(items, termsOf(topic), neighbours);
  const nearness = (index: number): number => Math.max(meaning?.[index] || 0, 0);
  const bestKeywords =
    keywords.scores.reduce((most, score) => Math.max(most, score), 0) + FLOOR.keywords;
  const bestMeaning = items.reduce(
    (most, _, index) => Math.max(most, nearness(index)),
    FLOOR.meaning,
  );
  // "Yes, in June" means little without the question before it.
  const inContext = keywords.scores.map((_, index) => nearness(index));
  for (const index of meaning?.keys() ?? []) {
    for (const [other, share] of neighbours(index))
      inContext[other] = Math.max(inContext[other]!, nearness(index) * share);
  }
  const scores = keywords.scores.map(
    (score, index) => score / bestKeywords + inContext[index]! / bestMeaning,
  );
  applySignals(scores, items, query, speakers);

  const qualifies = (index: number): boolean => {
    if (strictness === "all" || nearness(index) >= NEAR[strictness]) return true;
    return strictness === "related" ? keywords.isRelated(index) : keywords.scores[index]! > 0;
  };
  const recency = (index: number): number => (items[index]!.turn ? 0 : items[index]!.timestamp);
  return [...items.keys()]
    .filter(qualifies)
    .toSorted((a, b) => scores[b]! - scores[a]! || recency(b) - recency(a) || a - b)
    .map((index) => items[index]!);
}

interface KeywordScores {
  /** BM25, with a share of the words of neighbouring turns. */
  scores: Float64Array;
  /** Whether an item has enough of the telling terms to be about the same thing. */
  isRelated: (index: number) => boolean;
}

function scoreKeywords(items: Item[], terms: Term[], neighbours: Neighbours): KeywordScores {
  const counts = countTerms(
    items.map(({ words }) => words),
    terms,
  );
  const headlines = countTerms(
    items.map(({ kind, words }) => (kind === "plan" ? words.slice(0, words.indexOf("\n")) : "")),
    terms,
  );
  const averageLength = averageLengths(items);
  const scores = new Float64Array(items.length);
  for (const [at, own] of counts.entries()) {
    const rarity = Math.log(1 + (items.length - own.size + 0.5) / (own.size + 0.5));
    const frequencies = new Map<number, number>();
    for (const [index, count] of own) {
      const { kind, words } = items[index]!;
      const weighted = count + HEADLINE_WEIGHT * (headlines[at]!.get(index) ?? 0);
      const frequency = weighted / (1 - B + (B * words.length) / averageLength(kind));
      for (const [other, share] of [[index, 1] as const, ...neighbours(index)]) {
        frequencies.set(other, (frequencies.get(other) ?? 0) + frequency * share);
      }
    }
    for (const [index, frequency] of frequencies) {
      scores[index]! += (terms[at]!.weight * rarity * frequency) / (frequency + K1);
    }
  }

  const generic = new Set(GENERIC_WORDS.map(stemOf));
  const telling = [...terms.keys()].filter(
    (at) => terms[at]!.weight === 1 && !generic.has(stemOf(terms[at]!.word)),
  );
  const needed = Math.min(Math.max(Math.ceil(telling.length / 4), 1), 2);
  const isRelated = (index: number): boolean => {
    const shared = telling.filter((at) => counts[at]!.has(index));
    // Among all of a plan's steps, one word in common is chance.
    const isInSteps =
      items[index]!.kind === "plan" && !shared.some((at) => headlines[at]!.has(index));
    return shared.length >= (isInSteps ? 2 : needed);
  };
  return { scores, isRelated };
}

/** By kind, or every plan would lose to every one-line fact. */
function averageLengths(items: Item[]): (kind: Item["kind"]) => number {
  const sums = { fact: [0, 0], note: [0, 0], plan: [0, 0], turn: [0, 0] } satisfies Record<
    string,
    [number, number]
  >;
  for (const { kind, words } of items) {
    sums[kind][0] += words.length;
    sums[kind][1]++;
  }
  return (kind) => sums[kind][0] / sums[kind][1];
}

/** For each term, how often it occurs in each text that has it. */
function countTerms(texts: string[], terms: Term[]): Map<number, number>[] {
  const counts = terms.map(() => new Map<number, number>());
  scanTexts(texts)(terms, (term, at) => counts[term]!.set(at, (counts[term]!.get(at) ?? 0) + 1));
  return counts;
}
