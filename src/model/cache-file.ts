import { type Collection, collection } from "../storage/collection.ts";

/** A context cache that a server holds for us. */
export interface CacheRecord {
  id: number;
  timestamp: number;
  /** Of the model, the key and what is cached. */
  digest: string;
  /** Absent if the server refused to make one. */
  name?: string | undefined;
  /** Unix seconds. */
  expires: number;
  uses: number;
}

export function cacheFile(path: string): Collection<CacheRecord> {
  return collection<CacheRecord>(path, {
    title: "list of context caches",
    textKey: "digest",
    read: ({ id, timestamp, digest, name, expires, uses }) => ({
      id,
      timestamp,
      digest: String(digest),
      name: typeof name === "string" ? name : undefined,
      expires: Number(expires),
      uses: Number(uses),
    }),
  });
}
