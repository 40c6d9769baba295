// What a query says beyond its words, and what a turn's place in its conversation says about it.
import type { Item } from "./corpus.ts";
import { ASKS_WHEN, MONTHS, STOP_WORDS, TELLS_WHEN } from "./english.ts";
import { fold, termsOf } from "./terms.ts";

/** An answer takes more of its meaning from the question before it than the other way round. */
const SHARES = [
  [1, 0.35],
  [2, 0.15],
  [-1, 0.15],
  [-2, 0.08],
] as const;
const AFTER_QUESTION = 0.7;
const BOOST = { speaker: 1.6, date: 2.5, tellsWhen: 1.5, onlyAsks: 0.9 };
const SESSION_SHARE = 0.2;
/** People tell of things for a while after they happen. */
const DAYS_AFTER = 7;
const DAY = 86_400;

/** For an item, the other items whose words count for it, and how much. */
export type Neighbours = (index: number) => [index: number, share: number][];

export function neighboursOf(items: Item[]): Neighbours {
  const sessions = new Map<string, number[]>();
  const places = new Map<number, { order: number[]; at: number }>();
  items.forEach(({ turn }, index) => {
    if (!turn?.session) return;
    const order = sessions.get(turn.session) ?? [];
    sessions.set(turn.session, order);
    places.set(index, { order, at: order.push(index) - 1 });
  });
  return (index) => {
    const place = places.get(index);
    if (!place) return [];
    return SHARES.flatMap(([offset, share]): [number, number][] => {
      const other = place.order[place.at + offset];
      if (other === undefined) return [];
      return [[other, offset === 1 && items[index]!.words.includes("?") ? AFTER_QUESTION : share]];
    });
  };
}

/**
 * Parts a query into the speakers that it names and the rest. A name says whose turns to prefer; in
 * a turn's text it is mostly the other person's greeting, and would only mislead.
 */
export function readQuery(query: string, items: Item[]): { topic: string; speakers: Set<string> } {
  const authors = new Map<string, string>();
  items.forEach(({ turn }) => turn && authors.set(fold(turn.author), turn.author));
  for (const role of ["user", "assistant", "model"]) authors.delete(role);
  const speakers = new Set<string>();
  const topic = query.replace(/([\w\xc0-\u1fff]+)(?:['’]s)?/g, (match, word: string) => {
    const author = authors.get(fold(word));
    if (author !== undefined) speakers.add(author);
    return author === undefined ? match : "";
  });
  const hasTopic = speakers.size > 0 && termsOf(topic).some(({ word }) => !STOP_WORDS.has(word));
  return { topic: hasTopic ? topic : query, speakers };
}

/** Raises the scores of items by the right speaker, from the right time, or in a matching session. */
export function applySignals(
  scores: Float64Array,
  items: Item[],
  query: string,
  speakers: Set<string>,
): void {
  const sessionBest = new Map<string, number>();
  items.forEach(({ turn }, index) => {
    if (!turn?.session) return;
    sessionBest.set(turn.session, Math.max(sessionBest.get(turn.session) ?? 0, scores[index]!));
  });
  const isInPeriod = periodIn(query);
  const asksWhen = ASKS_WHEN.test(query);
  items.forEach((item, index) => {
    const { turn } = item;
    if (turn) {
      scores[index]! += SESSION_SHARE * (sessionBest.get(turn.session) ?? scores[index]!);
      if (speakers.has(turn.author)) scores[index]! *= BOOST.speaker;
      if (asksWhen && TELLS_WHEN.test(item.words)) scores[index]! *= BOOST.tellsWhen;
      if (item.words.endsWith("?")) scores[index]! *= BOOST.onlyAsks;
    }
    if (isInPeriod?.(item.timestamp)) scores[index]! *= BOOST.date;
  });
}

/** Reads "14 March 2027", "March 14", "in March" or "2027-03-14". */
function periodIn(query: string): ((timestamp: number) => boolean) | undefined {
  const day = "(\\d{1,2})(?:st|nd|rd|th)?\\b";
  const named = new RegExp(
    `(?:\\b${day} (?:of )?)?\\b(${MONTHS.join("|")})\\b(?: ${day})?(?:,? ?(\\d{4}))?`,
    "i",
  );
  const [text, before, name = "", after, typedYear] = named.exec(query) ?? [];
  const iso = /\b(\d{4})-(\d\d)-(\d\d)\b/.exec(query)?.slice(1).map(Number);
  // "May" alone is usually a verb.
  if (!iso && (!text || (/^may$/i.test(text) && !/\bin may\b/i.test(query)))) return undefined;
  const [year, month = 1, date] = iso ?? [
    Number(typedYear),
    MONTHS.indexOf(name.toLowerCase()) + 1,
    Number(before ?? after),
  ];
  return (timestamp) => {
    const inYear = year || new Date(timestamp * 1000).getUTCFullYear();
    const start = Date.UTC(inYear, month - 1, date || 1) / 1000;
    const end = date ? start + DAY : Date.UTC(inYear, month, 1) / 1000;
    return timestamp >= start - DAY && timestamp < end + DAYS_AFTER * DAY;
  };
}
