// Finds terms in texts, in two ways that give the same answer: by reading the texts, or by reading
// the list of their distinct words. By hand because a search library's index was measured to load
// more slowly than the texts can be read.
import { searchable, type Term } from "./terms.ts";

/** A longer pattern than this may not compile. */
const LONGEST_START = 64;
/** No term holds any other character, so none is cut in two. */
const WORD = /[a-z\d\x80-\uffff]+/g;

/** Calls `found` for each occurrence of a term in a text, with their places in their lists. */
export type Finder = (terms: Term[], found: (term: number, text: number) => void) => void;

export function scanTexts(texts: string[]): Finder {
  return (terms, found) => {
    const match = matcherOf(terms);
    for (const [at, text] of texts.entries()) {
      if (text) match(searchable(text), (term) => found(term, at));
    }
  };
}

export interface WordIndex {
  /** The distinct words, one on each line. */
  vocabulary: string;
  /** Where each word begins in `vocabulary`. */
  offsets: Uint32Array;
  /** Where each word's part of `occurrences` begins, and at last where they all end. */
  starts: Uint32Array;
  /** For each word in turn, the text of each of its occurrences. */
  occurrences: Uint32Array;
}

export function indexWords(texts: string[]): WordIndex {
  const lists = new Map<string, number[]>();
  for (const [at, text] of texts.entries()) {
    for (const word of searchable(text).match(WORD) ?? []) {
      const list = lists.get(word);
      if (list) list.push(at);
      else lists.set(word, [at]);
    }
  }
  const words = [...lists.keys()];
  const offsets = runningTotals(words.map(({ length }) => length + 1));
  const starts = runningTotals([...lists.values()].map(({ length }) => length));
  const occurrences = new Uint32Array(starts.at(-1)!);
  for (const [at, word] of words.entries()) occurrences.set(lists.get(word)!, starts[at]);
  return { vocabulary: words.join("\n"), offsets, starts, occurrences };
}

export function searchIndex({ vocabulary, offsets, starts, occurrences }: WordIndex): Finder {
  return (terms, found) =>
    matcherOf(terms)(vocabulary, (term, offset) => {
      const word = lastUpTo(offsets, offset);
      for (let at = starts[word]!; at < starts[word + 1]!; at++) found(term, occurrences[at]!);
    });
}

/** Finds terms in a text that is already `searchable`. */
function matcherOf(
  terms: Term[],
): (text: string, found: (term: number, offset: number) => void) => void {
  const starts = terms.flatMap((term) => (term.accepts ? term.starts : []));
  // Terms hold only letters and digits, so they need no escaping.
  const pattern = starts.map((start) => start.slice(0, LONGEST_START)).join("|");
  const wordStarts = new RegExp(pattern || "$^.", "g");
  const unspaced = [...terms.entries()].filter(([, term]) => !term.accepts);
  const verdicts = new Map<string, number[]>();
  const termsFor = (word: string): number[] => {
    const accepting =
      verdicts.get(word) ??
      terms.flatMap(({ starts: own, accepts }, at) =>
        own.some((start) => word.startsWith(start)) && accepts?.(word) ? at : [],
      );
    verdicts.set(word, accepting);
    return accepting;
  };
  return (text, found) => {
    for (let match = wordStarts.exec(text); match; match = wordStarts.exec(text)) {
      let end = match.index + 1;
      while (isInWord(text.charCodeAt(end))) end++;
      wordStarts.lastIndex = end;
      if (isInWord(text.charCodeAt(match.index - 1))) continue;
      for (const term of termsFor(text.slice(match.index, end))) found(term, match.index);
    }
    for (const [term, { word }] of unspaced) {
      for (let at = text.indexOf(word); at >= 0; at = text.indexOf(word, at + word.length))
        found(term, at);
    }
  };
}

/** A letter, digit or mark of a script that puts spaces between its words. */
function isInWord(code: number): boolean {
  if (!(code >= 0x80)) return (code >= 97 && code <= 122) || (code >= 48 && code <= 57);
  const isSpaced =
    code < 0x0e00 || (code >= 0x10a0 && code < 0x1780) || (code >= 0x1e00 && code < 0x2000);
  return isSpaced && /[\p{L}\p{N}\p{M}]/u.test(String.fromCharCode(code));
}

/** 0, and then the sum so far after each size. */
function runningTotals(sizes: number[]): Uint32Array {
  const totals = new Uint32Array(sizes.length + 1);
  for (const [at, size] of sizes.entries()) totals[at + 1] = totals[at]! + size;
  return totals;
}

/** The place of the last number that is not above `value`. */
function lastUpTo(sorted: Uint32Array, value: number): number {
  let [low, high] = [0, sorted.length];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (sorted[middle]! <= value) low = middle;
    else high = middle;
  }
  return low;
}
