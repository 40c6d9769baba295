// Ollama's own API. Its /v1 cannot set the context, and silently drops the start of a longer prompt.
import * as z from "zod";
import { isObject } from "../../json.ts";
import type { RunOptions } from "../../progress.ts";
import { withPromptedTools } from "../prompted-tools.ts";
import {
  type GenerateOptions,
  type Message,
  type Model,
  type ModelRequest,
  type Reply,
  textOf,
} from "../model.ts";
import { brokenStream, isRefusalOf, ModelFailure, replyTooLong } from "../retry.ts";
import { midReplyFailure, type OpenAiConnection, post, serverError, toTools } from "./client.ts";
import { openaiModel } from "./openai.ts";

/** In tokens. A context costs memory, so it starts small, and only a Modelfile can raise the most. */
const CONTEXT = { least: 8192, most: 32_768 };
const REPLY_TOKENS = 8192;
const THINKING_TOKENS = 8192;
/** For a model that names none. Ollama's own 0.8, or 1 on /v1, is too loose for a plan. */
const TEMPERATURE = 0.3;

const cardSchema = z
  .object({
    model_info: z.record(z.string(), z.unknown()),
    capabilities: z.array(z.string()).default([]),
    parameters: z.string().default(""),
  })
  .transform(({ model_info: info, capabilities, parameters }) => {
    const trained = Number(info[`${String(info["general.architecture"])}.context_length`]);
    const wanted = Number(/^num_ctx\s+(\d+)/m.exec(parameters)?.[1]);
    return {
      billions: Number(info["general.parameter_count"]) / 1e9 || undefined,
      contextTokens: Math.min(trained || Infinity, wanted || CONTEXT.most),
      thinks: capabilities.includes("thinking"),
      temperature: /^temperature\s/m.test(parameters) ? undefined : TEMPERATURE,
    };
  });
type Card = z.infer<typeof cardSchema>;

const lineSchema = z.object({
  error: serverError.optional(),
  message: z
    .object({
      content: z.string().default(""),
      tool_calls: z
        .array(
          z.object({
            id: z.string().optional(),
            function: z.object({ name: z.string(), arguments: z.unknown() }),
          }),
        )
        .default([]),
    })
    .prefault({}),
  done: z.boolean().default(false),
  done_reason: z.string().optional(),
  prompt_eval_count: z.number().default(0),
  eval_count: z.number().default(0),
});

/** A model on an Ollama server, which is given as much context as each request needs. */
export function ollamaModel(connection: OpenAiConnection): Model {
  const server = { ...connection, baseUrl: connection.baseUrl.replace(/\/v1\/*$/, "/api") };
  const throughV1 = openaiModel(connection, { temperature: TEMPERATURE });
  let known: { card: Card | undefined } | undefined;
  const cardOf = async (options: RunOptions = {}): Promise<Card | undefined> => {
    known ??= { card: await readCard(server, options) };
    return known.card;
  };
  // It never shrinks, as each change makes Ollama load the model again.
  let context = CONTEXT.least;

  const model: Model = {
    name: connection.model,
    reads: ["image"],
    async describe(options) {
      const card = await cardOf(options);
      return { billions: card?.billions, contextTokens: card?.contextTokens };
    },
    async generate(request, options = {}) {
      const card = await cardOf(options);
      if (!card) return throughV1.generate(request, options);
      while (context < likelyTokens(request) && context < card.contextTokens) context *= 2;
      for (;;) {
        const size = Math.min(context, card.contextTokens);
        try {
          return await chat(server, request, { ...card, contextTokens: size }, options);
        } catch (error) {
          if (isRefusalOf("tools", error) && request.tools)
            return withPromptedTools(model).generate(request, options);
          if (!isRefusalOf("length", error)) throw error;
          if (size === card.contextTokens) throw noRoom(model.name, size);
          context = 2 * size;
        }
      }
    },
  };
  return model;
}

/** What Ollama knows of the model. A gateway that serves only /v1 gives nothing. */
async function readCard(server: OpenAiConnection, options: RunOptions): Promise<Card | undefined> {
  const read = async (response: Response): Promise<Card | undefined> =>
    cardSchema.safeParse(await response.json().catch(() => undefined)).data;
  return post(server, { path: "show", body: {}, mayBeUnserved: true }, read, {
    ...options,
    attempts: 1,
  });
}

function likelyTokens({
  system,
  messages,
  tools = [],
  maxOutputTokens = 2048,
}: ModelRequest): number {
  const text = [system, ...messages.map(textOf), JSON.stringify(toTools(tools))].join("");
  return text.length / 3 + maxOutputTokens;
}

function noRoom(model: string, tokens: number): ModelFailure {
  return new ModelFailure(
    `The request and its reply do not fit in ${model}'s context of ${tokens} tokens.`,
    "Shorten the text, or set num_ctx in the Modelfile of a model that takes more.",
    { refused: "length", remedy: "other-model" },
  );
}

function chat(
  server: OpenAiConnection,
  request: ModelRequest,
  card: Card,
  options: GenerateOptions,
): Promise<Reply> {
  const { system, messages, schema, tools = [], maxOutputTokens = REPLY_TOKENS } = request;
  // Ollama continues a last message of the model's. One that thinks would take it for its thinking.
  const start = card.thinks ? "" : (request.replyStart ?? "");
  const begun: Message[] = start ? [...messages, { role: "model", text: start }] : messages;
  const body = {
    messages: [{ role: "system", content: system }, ...begun.flatMap(toMessages)],
    ...(tools.length > 0 && { tools: toTools(tools) }),
    format: schema,
    // Fail, rather than make room by dropping text.
    truncate: false,
    shift: false,
    options: {
      num_ctx: card.contextTokens,
      num_predict: maxOutputTokens + (card.thinks ? THINKING_TOKENS : 0),
      temperature: request.temperature ?? card.temperature,
      // A list repeats its marks, and a caller with `isEnough` ends loops itself.
      ...(options.isEnough && { repeat_penalty: 1 }),
    },
  };
  const { model } = server;
  return post(
    server,
    { path: "chat", body },
    async (response, { alive }) => {
      const reply = { text: "", model, calls: [] as NonNullable<Reply["calls"]> };
      let written = "";
      let pieces = 0;
      for await (const json of linesOf(response)) {
        alive();
        pieces++;
        const line = lineSchema.parse(JSON.parse(json));
        if (line.error) throw midReplyFailure(line.error, server);
        written += line.message.content;
        // With a chat template that closes every message, the model starts again.
        reply.text = written.startsWith(start) ? written : start + written;
        for (const { id, function: call } of line.message.tool_calls)
          reply.calls.push({ id, name: call.name, args: call.arguments ?? {} });
        options.onText?.(reply.text);
        if (line.done) {
          const usage = { inputTokens: line.prompt_eval_count, outputTokens: line.eval_count };
          // A reply that fills the context is cut off, yet its reason is "stop".
          if (usage.inputTokens + usage.outputTokens >= card.contextTokens)
            throw noRoom(model, card.contextTokens);
          if (line.done_reason === "length") throw replyTooLong(model);
          return { ...reply, usage };
        }
        // Only the last line has counts, but each line is about one token.
        if (options.isEnough?.(reply.text))
          return { ...reply, usage: { inputTokens: 0, outputTokens: pieces } };
      }
      throw brokenStream(model);
    },
    options,
  );
}

function toMessages(message: Message): object[] {
  if (message.role === "tool") {
    return message.results.map(({ call, result }) => ({
      role: "tool",
      tool_name: call.name,
      tool_call_id: call.id,
      content: JSON.stringify(result),
    }));
  }
  if (message.role === "user")
    return [
      { role: "user", content: textOf(message), images: message.media?.map(({ data }) => data) },
    ];
  const calls = message.calls?.map(({ id, name, args }) => ({
    id,
    function: { name, arguments: isObject(args) ? args : {} },
  }));
  return [{ role: "assistant", content: message.text, tool_calls: calls }];
}

async function* linesOf({ body }: Response): AsyncGenerator<string> {
  let rest = "";
  for await (const text of body?.pipeThrough(new TextDecoderStream()) ?? []) {
    const lines = (rest + text).split("\n");
    rest = lines.pop()!;
    yield* lines.filter(Boolean);
  }
  if (rest) yield rest;
}
