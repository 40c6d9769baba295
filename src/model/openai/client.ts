import * as z from "zod";
import { TaskHelperError } from "../../errors.ts";
import { tryJson } from "../../json.ts";
import { type Embedder, EMBEDDING_LIMITS, type ToolSpec } from "../model.ts";
import {
  type Attempt,
  ModelFailure,
  quoteServer,
  type RetryOptions,
  temporaryFailure,
  type Transport,
  transportFailure,
  withRetries,
} from "../retry.ts";

/** How to reach a server that speaks OpenAI's protocol, such as Ollama or llama-server. */
export interface OpenAiConnection extends Transport {
  /** The server's name for the model. */
  model: string;
  /** The address up to and including the version, such as `http://127.0.0.1:11434/v1`. */
  baseUrl: string;
  apiKey?: string | undefined;
  /** The server is Ollama, whose own API can set the context. The default is true on its port, 11434. */
  ollama?: boolean | undefined;
}

/** @internal */
export const serverError = z.union([
  z.string(),
  z.object({ message: z.string() }).transform(({ message }) => message),
]);

export function toTools(tools: ToolSpec[]): object[] {
  return tools.map(({ name, description, parameters }) => ({
    type: "function",
    function: { name, description, parameters },
  }));
}

export function midReplyFailure(said: string, { model, apiKey }: OpenAiConnection): ModelFailure {
  return temporaryFailure(`${model} failed in mid-reply${quoteServer(said, apiKey)}`);
}

interface Call {
  path: string;
  body: object;
  /** A refusal goes to `read` too, unless it is Ollama's for a model that it lacks. */
  mayBeUnserved?: boolean;
}

/** Posts JSON with our retries and deadline, and hands a successful response to `read`. */
export function post<T>(
  connection: OpenAiConnection,
  { path, body, mayBeUnserved }: Call,
  read: (response: Response, attempt: Attempt) => Promise<T>,
  options: RetryOptions,
): Promise<T> {
  const { model, baseUrl, apiKey, retrySeconds, fetch: send = fetch } = connection;
  const timeoutSeconds = connection.timeoutSeconds ?? options.timeoutSeconds;
  const server = new URL(baseUrl).host;
  return withRetries(
    async (attempt) => {
      try {
        const response = await send(`${baseUrl.replace(/\/+$/, "")}/${path}`, {
          method: "POST",
          headers: {
            "content-type": "application/json",
            ...(apiKey && { authorization: `Bearer ${apiKey}` }),
          },
          body: JSON.stringify({ model, ...body }),
          redirect: "manual",
          signal: attempt.signal,
        });
        if (!response.ok) {
          const text = await response.text();
          if (!mayBeUnserved || /model .* not found/.test(text))
            throw explain(response, text, connection);
        }
        return await read(response, attempt);
      } catch (error) {
        const hint = "Start the server, or check OLLAMA_HOST or OPENAI_BASE_URL.";
        throw transportFailure(error, server, hint);
      }
    },
    { ...options, server, timeoutSeconds, retrySeconds },
  );
}

const REFUSALS = [
  ["reasoning", /reasoning_effort/, "Chat needs a model that can call tools."],
  ["tools", /does not support tools/, "Chat needs a model that can call tools."],
  [
    "length",
    /context (length|size|window)/,
    "Shorten the text, or give the server a larger context.",
  ],
] as const;

function explain(response: Response, body: string, connection: OpenAiConnection): TaskHelperError {
  const { status, headers } = response;
  const server = new URL(connection.baseUrl).host;
  if (status === 401 || status === 403) {
    const message = `${server} does not accept your API key (HTTP ${status}).`;
    return new TaskHelperError("settings", message, "Check OPENAI_API_KEY.");
  }
  const said = z.object({ error: serverError }).safeParse(tryJson(body)).data?.error ?? body;
  const quoted = quoteServer(said, connection.apiKey);
  const message = `${server} answered HTTP ${status}${quoted}`;
  if (body.includes("insufficient_quota")) {
    return new TaskHelperError("settings", message, "Add credit, or use another model.");
  }
  if (status >= 500 || status === 429 || status === 408) {
    const seconds = Number(headers.get("retry-after")) || undefined;
    return temporaryFailure(message, { seconds });
  }
  const [refused, , advice] = REFUSALS.find(([, pattern]) => pattern.test(said)) ?? [];
  if (advice) return new ModelFailure(message, advice, { refused, remedy: "other-model" });
  const pull = `With Ollama, run \`ollama pull ${connection.model}\` first.`;
  const check = "Check the model's name and the server's address.";
  return new TaskHelperError("model", message, status === 404 ? `${check} ${pull}` : check);
}

const embeddings = z.object({
  data: z.array(z.object({ index: z.number().default(0), embedding: z.array(z.number()) })),
});

/** Models whose cards say that each text must begin with its task. */
const PREFIXED = /nomic-embed-text/i;
/** So that a server on a CPU answers each request in time. */
const OLLAMA_BATCH = 16;

export function openaiEmbedder(connection: OpenAiConnection): Embedder {
  const isPrefixed = PREFIXED.test(connection.model);
  const read = async (response: Response): Promise<number[][]> =>
    embeddings
      .parse(await response.json())
      .data.toSorted((a, b) => a.index - b.index)
      .map(({ embedding }) => embedding);
  return {
    embeddingModel: `openai:${connection.model}${isPrefixed ? "+prefixes" : ""}`,
    async embed(inputs, options = {}) {
      const texts = inputs.map(({ text, role }) => (isPrefixed ? `search_${role}: ${text}` : text));
      const vectors: number[][] = [];
      while (texts.length > 0) {
        const body = { input: texts.splice(0, connection.ollama ? OLLAMA_BATCH : Infinity) };
        const run = { ...options, ...EMBEDDING_LIMITS };
        vectors.push(...(await post(connection, { path: "embeddings", body }, read, run)));
      }
      return vectors;
    },
  };
}
