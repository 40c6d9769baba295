// What is removed may still stand in the words of turns, notes and plans.
import type { Saved } from "../saved.ts";
import type { Kind } from "./corpus.ts";
import { GENERIC_WORDS, MONTHS } from "./english.ts";
import { fold, stemOf, termsOf } from "./terms.ts";
import { type Finder, indexWords, scanTexts, searchIndex } from "./words.ts";

/** A name, a long number, or the one word after "is" can give a fact away by itself. */
const SUBJECTS =
  /(?<=[^.!?:\s]\s+)\p{Lu}[\p{L}\p{N}]+|\b\w*\d{3}\w*|(?<=\b(?:is|are|to|at|in) )[\p{L}\p{N}]+(?=\W*$)/gu;
/** A key's value of up to this many words is given away by any of them. */
const SHORT_VALUE = 3;
/** With more to look for, it pays to index the texts once. */
const MOST_SCANS = 5;

export interface Mention {
  /** The fact's words that the text has. */
  words: string[];
  /** It has most of them, or the fact's very subject. */
  states: boolean;
  /** It has enough for a text that was written with the fact at hand. */
  echoes: boolean;
}

/** For each text, what it has of a fact. */
export function mentionsOf(fact: Pick<Saved, "key" | "text">, texts: string[]): Mention[] {
  const found = findMentions(fact, scanTexts(texts));
  return texts.map((_, at) => found.get(at) ?? { words: [], states: false, echoes: false });
}

/** By the place of each text that has any of its words. */
function findMentions(
  { key, text, isGoal }: Omit<Subject, "timestamp">,
  find: Finder,
): Map<number, Mention> {
  const generic = new Set(
    [...GENERIC_WORDS, ...termsOf(key ?? "").map(({ word }) => word)].map(stemOf),
  );
  const all = termsOf(text).filter(({ weight }) => weight === 1);
  const telling = all.filter(({ word }) => !generic.has(stemOf(word)));
  const terms = telling.length > 0 && !isGoal ? telling : all;
  const isDate = (word: string): boolean => /days?$|^20\d\d$/.test(word) || MONTHS.includes(word);
  const giveaways = new Set(
    text
      .match(SUBJECTS)
      ?.map(fold)
      .filter((word) => !isGoal && !isDate(word)),
  );
  const fewest = key !== undefined && terms.length <= SHORT_VALUE ? 1 : 2;
  const hits = new Map<number, Set<number>>();
  find(terms, (term, at) => hits.set(at, (hits.get(at) ?? new Set<number>()).add(term)));
  const mentions = new Map<number, Mention>();
  for (const [at, found] of hits) {
    const words = terms.filter((_, term) => found.has(term)).map(({ word }) => word);
    const states = words.length > terms.length / 2 || words.some((word) => giveaways.has(word));
    mentions.set(at, { words, states, echoes: states || words.length >= fewest });
  }
  return mentions;
}

/** A fact or a goal to look for, and when it was written. */
export interface Subject extends Pick<Saved, "key" | "text" | "timestamp"> {
  /** No one word gives a goal away: it takes most of them. */
  isGoal?: boolean;
}

/** What each text has of all these facts together, or undefined if it has nothing. */
export function mentionsOfAny(
  facts: Subject[],
  texts: Pick<Saved, "text" | "timestamp">[],
): (Pick<Mention, "words" | "echoes"> | undefined)[] {
  const all = texts.map(({ text }) => text);
  const find = facts.length > MOST_SCANS ? searchIndex(indexWords(all)) : scanTexts(all);
  const sums = texts.map(() => ({ words: new Set<string>(), echoes: false }));
  for (const fact of facts) {
    for (const [at, { words, states, echoes }] of findMentions(fact, find)) {
      // A few shared words count only in what was written with the fact at hand.
      if (!states && (fact.isGoal || texts[at]!.timestamp < fact.timestamp)) continue;
      for (const word of words) sums[at]!.words.add(word);
      sums[at]!.echoes ||= echoes;
    }
  }
  return sums.map(({ words, echoes }) =>
    words.size > 0 ? { words: [...words], echoes } : undefined,
  );
}

/** Something that may still hold what was removed. */
export interface Trace {
  id: string;
  kind: Kind;
  /** The forgotten words that it has. None if it only drew on what was forgotten. */
  words: string[];
  /** Its line with most of them, by which the user can tell a real mention from chance. */
  line: string;
  /** A turn that is no longer recalled. */
  hidden: boolean;
}

export function lineWith(words: string[], text: string): string {
  const lines = text.split("\n");
  if (lines.length === 1) return text.trim();
  const counts = mentionsOf({ text: words.join(" ") }, lines).map((each) => each.words.length);
  return lines[counts.indexOf(counts.reduce((a, b) => Math.max(a, b)))]!.trim();
}
