import type { GenerateContentConfig } from "@google/genai";
import { TaskHelperError } from "../../errors.ts";
import { notify } from "../../progress.ts";
import {
  type Embedder,
  EMBEDDING_LIMITS,
  type GenerateOptions,
  type Model,
  type ModelRequest,
  type Reply,
} from "../model.ts";
import { ModelFailure } from "../retry.ts";
import { callGemini, type GeminiConnection } from "./client.ts";
import { contextCache } from "./context-cache.ts";
import { collect, toContents, toPreamble } from "./messages.ts";

/** The two with the largest free quota, then an alias that outlives any retirement. */
export const DEFAULT_MODELS = [
  "gemini-3.5-flash-lite",
  "gemini-3.1-flash-lite",
  "gemini-flash-latest",
];
const DIMENSIONS = 768;

export interface GeminiOptions extends GeminiConnection {
  /** Use this model only. Without it, a short list of defaults is tried in order. */
  model?: string | undefined;
}

/** Gemini, through Google's SDK, which is loaded on the first request. */
export function gemini({ model, ...connection }: GeminiOptions): Model {
  if (model !== undefined && !/^(?!.*\.\.)[\w./@-]+$/.test(model)) {
    throw new TaskHelperError(
      "settings",
      `"${model}" is not a model name.`,
      "Use a Gemini model's name, local, ollama:NAME or openai:NAME.",
    );
  }
  const names = model === undefined ? DEFAULT_MODELS : [model];
  // The next request starts where this one ended, so a plan's second stage skips a dead model.
  let current = 0;
  return {
    name: names[0]!,
    reads: ["image", "pdf", "url"],
    async generate(request, options = {}) {
      for (let index = current, left = names.length - 1; ; left--) {
        try {
          const reply = await generate(connection, names[index]!, request, options);
          current = index;
          return reply;
        } catch (error) {
          if (left === 0 || !(error instanceof ModelFailure && error.recovery.otherModel))
            throw error;
          index = (index + 1) % names.length;
          notify(options, "nextModel", error.message, names[index]!);
        }
      }
    },
  };
}

async function generate(
  connection: GeminiConnection,
  model: string,
  request: ModelRequest,
  options: GenerateOptions,
): Promise<Reply> {
  const { schema } = request;
  const send = (preamble: GenerateContentConfig): Promise<Reply> =>
    callGemini(
      connection,
      model,
      async (client, { signal, alive }) => {
        const stream = await client.models.generateContentStream({
          model,
          contents: toContents(request),
          config: {
            ...preamble,
            abortSignal: signal,
            automaticContinuation: false,
            ...(schema && { responseMimeType: "application/json", responseJsonSchema: schema }),
          },
        });
        const onText = (text: string): void => {
          alive();
          options.onText?.(text);
        };
        return collect(stream, model, { ...options, onText });
      },
      options,
    );

  const preamble = toPreamble(request);
  const cache =
    request.cache &&
    (await contextCache({ connection, model, preamble, ...request.cache }, options));
  if (!cache) return send(preamble);
  try {
    return await send({ cachedContent: cache.name });
  } catch (error) {
    // A cache that is gone shows as a 400, 403 or 404. A real refusal will simply come again.
    if (
      !(error instanceof TaskHelperError) ||
      (error instanceof ModelFailure && error.recovery.retry)
    )
      throw error;
    await cache.discard();
    return send(preamble);
  }
}

export function geminiEmbedder(
  connection: GeminiConnection,
  model = "gemini-embedding-2",
): Embedder {
  return {
    embeddingModel: model,
    embed: (inputs, options = {}) =>
      callGemini(
        connection,
        model,
        async (client, { signal }) => {
          // This model takes the task in the text, and merges plain strings into one input.
          const contents = inputs.map(({ text, role }) => {
            const task = role === "query" ? "task: search result | query" : "title: none | text";
            return { parts: [{ text: `${task}: ${text}` }] };
          });
          const config = { outputDimensionality: DIMENSIONS, abortSignal: signal };
          // Vertex AI takes one input in a request.
          const batches = connection.vertex ? contents.map((content) => [content]) : [contents];
          const replies = await Promise.all(
            batches.map((batch) => client.models.embedContent({ model, contents: batch, config })),
          );
          return replies.flatMap(({ embeddings = [] }) =>
            embeddings.map(({ values = [] }) => values),
          );
        },
        { ...options, ...EMBEDDING_LIMITS },
      ),
  };
}
