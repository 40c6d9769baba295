import { TaskHelperError } from "../../errors.ts";
import { digest, type JsonObject } from "../../json.ts";
import { notify, type RunOptions } from "../../progress.ts";
import { simpleStore, type StoredRecord } from "../../storage/record.ts";
import { recordOf } from "../../storage/snapshot.ts";
import { readRecords, updateStore } from "../../storage/store.ts";
import type { CacheSettings } from "../model.ts";
import { callGemini, type GeminiConnection } from "./client.ts";
import type { Preamble } from "./messages.ts";

const CHARACTERS_PER_TOKEN = 4;
/** A cache must outlast the request that names it. */
const MARGIN_SECONDS = 10;

interface Wanted extends CacheSettings {
  connection: GeminiConnection;
  model: string;
  preamble: Preamble;
}

export interface ContextCache {
  name: string;
  /** For when the server turns out not to have it. */
  discard: () => Promise<void>;
}

/** A cache that holds the preamble: one that an earlier run made, or a new one. None is no error. */
export async function contextCache(
  wanted: Wanted,
  options: RunOptions,
): Promise<ContextCache | undefined> {
  const { connection, model, preamble, ttlSeconds } = wanted;
  const leastTokens = Math.max(wanted.minTokens, model.includes("gemini-2") ? 2048 : 4096);
  if (JSON.stringify(preamble).length / CHARACTERS_PER_TOKEN < leastTokens) return undefined;

  const store = simpleStore(wanted.path, "list of context caches", "digest");
  const key = digest([model, preamble, connection.apiKey, connection.vertex, connection.baseUrl]);
  const timestamp = Math.floor(Date.now() / 1000);
  const isLive = (record: StoredRecord): boolean =>
    Number(record.expires) > timestamp + MARGIN_SECONDS;
  const note = (fields: JsonObject): Promise<void> =>
    updateStore(
      store,
      ({ rows, add, replace }) => {
        const records = rows.map((row) => recordOf(store.kind, row));
        // An expired record's place is used again, so the file does not grow.
        const own = records.findIndex((record) => record.digest === key);
        const row = rows[own >= 0 ? own : records.findIndex((record) => !isLive(record))];
        if (row) replace(row, ({ id }) => ({ id, timestamp, digest: key, ...fields }));
        else add((id) => ({ id, timestamp, digest: key, ...fields }));
      },
      options,
    );
  const discard = (): Promise<void> => {
    notify(options, "cacheGone");
    return note({ expires: 0 });
  };

  const known = readRecords(store).find((record) => record.digest === key && isLive(record));
  if (known && typeof known.name !== "string") return undefined;
  if (known && Number(known.uses) < wanted.uses) {
    await note({ name: known.name, expires: known.expires, uses: Number(known.uses) + 1 });
    return { name: String(known.name), discard };
  }
  const name = await create(wanted, known?.name, options);
  // A refusal is noted too, so that a free key is not asked again on every turn.
  await note({ name, expires: timestamp + ttlSeconds, uses: 1 });
  return name === undefined ? undefined : { name, discard };
}

async function create(
  { connection, model, preamble, ttlSeconds }: Wanted,
  spent: unknown,
  options: RunOptions,
): Promise<string | undefined> {
  try {
    return await callGemini(
      connection,
      model,
      async ({ caches }, { signal: abortSignal }) => {
        // It is billed until it expires. If it cannot be deleted, it still does that.
        if (typeof spent === "string")
          await caches.delete({ name: spent, config: { abortSignal } }).catch(() => {});
        return (
          await caches.create({
            model,
            config: { ...preamble, ttl: `${ttlSeconds}s`, abortSignal },
          })
        ).name;
      },
      { ...options, attempts: 1 },
    );
  } catch (error) {
    if (!(error instanceof TaskHelperError)) throw error;
    notify(options, "cacheRefused");
    return undefined;
  }
}
