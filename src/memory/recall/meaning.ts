import { TaskHelperError } from "../../errors.ts";
import { checkedVectors, type Embedder, type EmbedInput } from "../../model/model.ts";
import { notify, type RunOptions } from "../../progress.ts";
import { clip } from "../../text.ts";
import type { Item } from "./corpus.ts";
import { goalOf } from "./plan-index.ts";
import { readQuery } from "./signals.ts";
import { addVectors, keyOf, quantise, readVectors, type Vectors } from "./vector-cache.ts";

const BATCH = 100;
const TEXTS_PER_RUN = 90;
const LONGEST_TEXT = 1000;

/**
 * Unrelated texts are 0 apart for one model and 0.6 for another. How near a query is to these,
 * which are about nothing in particular, is taken as the zero of whichever model is in use.
 */
const ANCHORS = [
  "The committee adjourned until further notice.",
  "Basalt is a dark volcanic rock.",
  "Page left blank on purpose.",
  "The ferry timetable of 1911.",
  "A comet has two tails.",
  "Serial numbers are stamped underneath.",
];

interface VectorSource {
  embedder: Embedder;
  /** The user's folder, which holds the cache. */
  folder: string;
}

interface Text {
  key: string;
  text: string;
  owner: string;
  timestamp: number;
}

/** How near each item is to the query: 0 is unrelated, 1 the same. NaN if it has no vector yet. */
export async function scoreMeaning(
  items: Item[],
  query: string,
  source: VectorSource,
  options: RunOptions,
): Promise<Float64Array> {
  const toText = (text: string, owner: string, timestamp: number): Text => ({
    text,
    owner,
    timestamp,
    key: keyOf(text),
  });
  const texts = [
    ...ANCHORS.map((text) => toText(text, "", Infinity)),
    ...items.map((item) => toText(textOf(item), item.id, item.timestamp)),
  ];
  const { vectors, asked } = await embedMissing(
    texts,
    clip(readQuery(query, items).topic, LONGEST_TEXT),
    source,
    options,
  );
  const nearness = texts.map(({ key }) => cosine(asked, vectors.get(key)?.vector));
  const zero =
    nearness.slice(0, ANCHORS.length).reduce((sum, value) => sum + value) / ANCHORS.length;
  return new Float64Array(nearness.slice(ANCHORS.length)).map(
    (value) => (value - zero) / (1 - zero),
  );
}

/** A plan is known by its goal: its steps would blur it, and ticking one would change it. */
function textOf({ kind, words }: Item): string {
  const text = kind === "plan" ? goalOf(words) : words;
  return clip(text, LONGEST_TEXT);
}

/** Embeds the query, and with it the newest of the texts that have no vector. */
async function embedMissing(
  texts: Text[],
  query: string,
  { embedder, folder }: VectorSource,
  options: RunOptions,
): Promise<{ vectors: Vectors; asked: Int8Array }> {
  const cached = readVectors(folder, embedder.embeddingModel);
  const byKey = new Map<string, Text>();
  texts.forEach((text) => cached.has(text.key) || byKey.set(text.key, text));
  const missing = [...byKey.values()];
  const chosen = missing
    .toSorted((a, b) => (a.timestamp === b.timestamp ? 0 : b.timestamp - a.timestamp))
    .slice(0, (embedder.textsPerRun ?? TEXTS_PER_RUN) + ANCHORS.length);
  const inputs: EmbedInput[] = [
    { text: query, role: "query" },
    ...chosen.map(({ text }) => ({ text, role: "document" as const })),
  ];

  const made: Int8Array[] = [];
  const fresh: Vectors = new Map();
  try {
    while (made.length < inputs.length) {
      options.onProgress?.({ type: "embed", done: made.length, total: chosen.length });
      const batch = inputs.slice(made.length, made.length + BATCH);
      made.push(
        ...checkedVectors(
          embedder.embeddingModel,
          await embedder.embed(batch, options),
          batch.length,
        ).map(quantise),
      );
    }
  } finally {
    // What was paid for is kept, even if a later batch fails.
    for (const [at, vector] of made.slice(1).entries())
      fresh.set(chosen[at]!.key, { owner: chosen[at]!.owner, vector });
    if (fresh.size > 0)
      await addVectors(folder, embedder.embeddingModel, fresh, options).catch(warnOnly(options));
  }
  if (missing.length > chosen.length)
    notify(options, "embeddingLater", missing.length - chosen.length);
  for (const [key, entry] of fresh) cached.set(key, entry);
  return { vectors: cached, asked: made[0]! };
}

function warnOnly(options: RunOptions): (error: unknown) => void {
  return (error) => {
    if (!(error instanceof TaskHelperError)) throw error;
    notify(options, "vectorsNotKept", error.message);
  };
}

function cosine(a: Int8Array, b: Int8Array | undefined): number {
  if (b?.length !== a.length) return NaN;
  let [dot, aa, bb] = [0, 0, 0];
  for (let at = 0; at < a.length; at++) {
    dot += a[at]! * b[at]!;
    aa += a[at]! * a[at]!;
    bb += b[at]! * b[at]!;
  }
  return dot / (Math.sqrt(aa * bb) || 1);
}
