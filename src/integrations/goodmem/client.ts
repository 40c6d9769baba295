import * as z from "zod";
import { TaskHelperError } from "../../errors.ts";
import { tryJson } from "../../json.ts";
import { quoteServer, transportFailure, withRetries } from "../../model/retry.ts";
import type { RunOptions } from "../../progress.ts";

const MOST_PAGES = 1000;
const CHECK = "Check the GOODMEM_ settings.";

/** How to reach a GoodMem server. */
export interface GoodMemOptions {
  /** The address of its REST API, such as `http://localhost:8080`. */
  baseUrl: string;
  apiKey: string;
  /** An existing space. Without it, the space is found or made by name. */
  spaceId?: string | undefined;
  /** The default is `task-helper`. */
  spaceName?: string | undefined;
  /** The embedder of a new space. The default is the server's only one. */
  embedderId?: string | undefined;
  /** Replaces the transport, for example to go through a proxy. */
  fetch?: typeof fetch | undefined;
}

export interface Call extends RunOptions {
  method?: "POST" | "DELETE";
  body?: object;
  accept?: string;
  /** A status that means that there was nothing to do. */
  harmless?: number;
}

const errorBody = z.union([
  z.object({ error: z.string() }).transform(({ error }) => error),
  z
    .object({ errors: z.array(z.object({ message: z.string() })) })
    .transform(({ errors }) => errors.map(({ message }) => message).join("; ")),
]);

/** The body of a reply, or undefined for a harmless refusal. Tried once: the next run catches up. */
export function request(
  server: GoodMemOptions,
  path: string,
  call: Call,
): Promise<string | undefined> {
  const { baseUrl, apiKey, fetch: send = fetch } = server;
  const { method = "GET", body, accept = "application/json", harmless } = call;
  return withRetries(
    async ({ signal }) => {
      try {
        const response = await send(`${baseUrl.replace(/(\/v1)?\/*$/, "")}/v1/${path}`, {
          method,
          headers: {
            "x-api-key": apiKey,
            accept,
            ...(body && { "content-type": "application/json" }),
          },
          ...(body && { body: JSON.stringify(body) }),
          redirect: "manual",
          signal,
        });
        const text = await response.text();
        if (response.ok) return text;
        if (response.status === harmless || (harmless === 409 && /already exists/i.test(text)))
          return undefined;
        const reason = errorBody.safeParse(tryJson(text)).data ?? text;
        throw failure(`GoodMem answered HTTP ${response.status}${quoteServer(reason, apiKey)}`);
      } catch (error) {
        throw transportFailure(error, "GoodMem", CHECK);
      }
    },
    { ...call, server: "GoodMem", timeoutSeconds: 10, attempts: 1 },
  );
}

/** @internal */
export function parseReply<T>(schema: z.ZodType<T>, text: string | undefined): T {
  const parsed = schema.safeParse(tryJson(text ?? ""));
  if (parsed.success) return parsed.data;
  throw failure("GoodMem sent a reply that cannot be read.");
}

/** @internal Every item of a paged list. */
export async function listAll<T>(
  server: GoodMemOptions,
  { path, key, query = {} }: { path: string; key: string; query?: Record<string, string> },
  item: z.ZodType<T>,
  options: RunOptions,
): Promise<T[]> {
  const page = z.looseObject({ nextToken: z.string().nullish() });
  const items: T[] = [];
  let token: string | null | undefined;
  for (let pages = 0; pages < MOST_PAGES; pages++) {
    const search = new URLSearchParams();
    // Recorded traffic spells these in camel case, and GoodMem's newer SDK with underscores.
    for (const [name, value] of Object.entries({
      ...query,
      maxResults: "100",
      ...(token && { nextToken: token }),
    })) {
      search.set(name, value);
      search.set(name.replace(/[A-Z]/g, "_$&").toLowerCase(), value);
    }
    const reply = parseReply(page, await request(server, `${path}?${search.toString()}`, options));
    items.push(...parseReply(z.array(item), JSON.stringify(reply[key] ?? [])));
    token = reply.nextToken;
    if (!token) return items;
  }
  throw failure("GoodMem's list does not end.");
}

export function failure(message: string): TaskHelperError {
  return new TaskHelperError("model", message, CHECK);
}
