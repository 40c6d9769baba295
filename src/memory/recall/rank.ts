import type { Item } from "./corpus.ts";
import { GENERIC_WORDS } from "./english.ts";
import { goalOf } from "./plan-index.ts";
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
  const counts = countTerms(items, terms);
  const inText = (term: number, index: number): number => counts[term]![2 * index]!;
  const inGoal = (term: number, index: number): number => counts[term]![2 * index + 1]!;
  const norms = lengthNorms(items);
  const scores = new Float64Array(items.length);
  terms.forEach(({ weight }, term) => {
    const frequencies = new Float64Array(items.length);
    let holders = 0;
    for (let index = 0; index < items.length; index++) {
      if (inText(term, index) === 0) continue;
      holders++;
      const frequency =
        (inText(term, index) + HEADLINE_WEIGHT * inGoal(term, index)) / norms[index]!;
      frequencies[index]! += frequency;
      if (!items[index]!.turn) continue;
      for (const [other, share] of neighbours(index)) frequencies[other]! += frequency * share;
    }
    const rarity = Math.log(1 + (items.length - holders + 0.5) / (holders + 0.5));
    frequencies.forEach((frequency, index) => {
      scores[index]! += (weight * rarity * frequency) / (frequency + K1);
    });
  });

  const generic = new Set(GENERIC_WORDS.map(stemOf));
  const telling = [...terms.keys()].filter(
    (at) => terms[at]!.weight === 1 && !generic.has(stemOf(terms[at]!.word)),
  );
  const needed = Math.min(Math.max(Math.ceil(telling.length / 4), 1), 2);
  const isRelated = (index: number): boolean => {
    const shared = telling.filter((at) => inText(at, index) > 0);
    // Among all of a plan's steps, one word in common is chance.
    const isInSteps = items[index]!.kind === "plan" && !shared.some((at) => inGoal(at, index) > 0);
    return shared.length >= (isInSteps ? 2 : needed);
  };
  return { scores, isRelated };
}

/** Each item's length against the average of its kind, or every plan would lose to every one-line fact. */
function lengthNorms(items: Item[]): number[] {
  const lengths = items.map(({ indexed, words }) => (indexed ?? words).length);
  const totals = { fact: 0, note: 0, plan: 0, turn: 0 };
  const counts = { ...totals };
  items.forEach(({ kind }, index) => {
    totals[kind] += lengths[index]!;
    counts[kind]++;
  });
  return items.map(
    ({ kind }, index) => 1 - B + (B * lengths[index]!) / (totals[kind] / counts[kind]),
  );
}

/** For each term, how often it is in each item's text (at `2 * index`) and in its goal (next to that). */
function countTerms(items: Item[], terms: Term[]): Uint32Array[] {
  const counts = terms.map(() => new Uint32Array(2 * items.length));
  const texts: string[] = [];
  const places: number[] = [];
  const itemOfRow: number[] = [];
  items.forEach(({ kind, words, indexed }, index) => {
    if (indexed) itemOfRow[indexed.row] = index;
    else {
      texts.push(words, kind === "plan" ? goalOf(words) : "");
      places.push(index);
    }
  });
  const tally = (itemOf: number[]) => (term: number, text: number) => {
    const index = itemOf[text >> 1];
    if (index !== undefined) counts[term]![2 * index + (text & 1)]!++;
  };
  scanTexts(texts)(terms, tally(places));
  items.find(({ indexed }) => indexed)?.indexed?.find(terms, tally(itemOfRow));
  return counts;
}
