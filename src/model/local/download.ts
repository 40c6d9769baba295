// Written by hand, because node-llama-cpp's own download checks no hash and takes no lock.
import { createHash } from "node:crypto";
import { createReadStream, existsSync, statSync } from "node:fs";
import { open, rename, rm } from "node:fs/promises";
import { systemCode, TaskHelperError } from "../../errors.ts";
import type { RunOptions } from "../../progress.ts";
import {
  type Attempt,
  brokenStream,
  ModelFailure,
  transportFailure,
  withRetries,
} from "../retry.ts";

const RESUME = "Check your connection and run the command again: the download resumes.";

export interface Download {
  url: string;
  path: string;
  /** What to call it in progress and errors. */
  name: string;
  token: string | undefined;
  fetch: typeof fetch;
}

/** Downloads to `path`, going on from where an earlier try stopped. The caller holds a lock. */
export async function download(file: Download, options: RunOptions): Promise<void> {
  if (existsSync(file.path)) return;
  const server = new URL(file.url).host;
  await withRetries(
    (attempt) =>
      fetchRest(file, attempt, options).catch((error: unknown) => {
        throw systemCode(error) === "ENOSPC" ? error : transportFailure(error, server, RESUME);
      }),
    { ...options, server, timeoutSeconds: 300 },
  );
}

async function fetchRest(file: Download, attempt: Attempt, options: RunOptions): Promise<void> {
  const part = `${file.path}.part`;
  const had = statSync(part, { throwIfNoEntry: false })?.size ?? 0;
  const { response, checksum } = await request(file, had, attempt.signal);
  if (response.status === 416) return startOver(part, file.name);
  if (!response.ok) throw refusal(file, response.status);

  let done = response.status === 206 ? had : 0;
  const total = done + Number(response.headers.get("content-length"));
  const hash = createHash("sha256");
  if (done > 0) {
    for await (const bytes of createReadStream(part, attempt) as AsyncIterable<Buffer>) {
      hash.update(bytes);
    }
  }
  const output = await open(part, done > 0 ? "a" : "w");
  try {
    const body: AsyncIterable<Uint8Array> | [] = response.body ?? [];
    for await (const bytes of body) {
      await output.writeFile(bytes);
      hash.update(bytes);
      done += bytes.length;
      attempt.alive();
      options.onProgress?.({ type: "transfer", action: "download", name: file.name, done, total });
    }
    await output.sync();
  } finally {
    await output.close();
  }
  if (done < total) throw brokenStream(new URL(file.url).host);
  if (checksum && checksum !== hash.digest("hex")) return startOver(part, file.name);
  await rename(part, file.path);
}

/** The hub gives a large file's SHA-256 on its redirect; a mirror gives it as the ETag. */
async function request(
  file: Download,
  from: number,
  signal: AbortSignal,
): Promise<{ response: Response; checksum: string | undefined }> {
  const headers = { "accept-encoding": "identity", ...(from > 0 && { range: `bytes=${from}-` }) };
  // The token is for the hub alone, not for the host that it redirects to.
  const headersFor = (url: URL): Record<string, string> =>
    file.token && url.origin === new URL(file.url).origin
      ? { ...headers, authorization: `Bearer ${file.token}` }
      : headers;
  const get = (url: URL, redirect: "manual" | "follow"): Promise<Response> =>
    file.fetch(url, { headers: headersFor(url), signal, redirect });
  const first = await get(new URL(file.url), "manual");
  const tag = first.headers.get("x-linked-etag") ?? first.headers.get("etag") ?? "";
  const location = first.headers.get("location");
  const response = location ? await get(new URL(location, file.url), "follow") : first;
  return { response, checksum: /\b[\da-f]{64}\b/.exec(tag)?.[0] };
}

async function startOver(part: string, name: string): Promise<never> {
  await rm(part, { force: true });
  throw new ModelFailure(`The download of ${name} was damaged.`, "Try again.", { retry: true });
}

function refusal({ url, name }: Download, status: number): TaskHelperError {
  const message = `${new URL(url).host} does not serve ${name} (HTTP ${status}).`;
  return status >= 500 || status === 429
    ? new ModelFailure(message, RESUME, { retry: true })
    : new ModelFailure(message, "Check the name, and that the model needs no access token.", {
        otherModel: true,
      });
}
