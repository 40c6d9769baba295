import { TaskHelperError } from "../../errors.ts";
import type { RunOptions } from "../../progress.ts";
import { replyTooLong } from "../retry.ts";
import {
  type GenerateOptions,
  type JsonSchema,
  type Model,
  type ModelRequest,
  type Reply,
  textOf,
} from "../model.ts";
import { type Loaded, type LocalOptions, localSource } from "./load.ts";
import { withPromptedTools } from "../prompted-tools.ts";
import type { ChatItem, LlamaChat } from "./runtime.ts";

/** The others are for hubs and mirrors that do not carry the first. All are Apache-2.0. */
const DEFAULT_MODELS = [
  "hf:unsloth/Qwen3-4B-Instruct-2507-GGUF/Qwen3-4B-Instruct-2507-Q4_K_M.gguf",
  "hf:ibm-granite/granite-3.3-2b-instruct/model.safetensors.index.json",
  "hf:HuggingFaceTB/SmolLM3-3B/model.safetensors.index.json",
];
const CONTEXT_TOKENS = 8192;
const REPLY_TOKENS = 1500;
/** Left free, a small model answers with imitations of the tags and JSON in its prompt. */
const PROSE = "root ::= [^<{`\\n ] [^<]*";

interface Session extends Loaded {
  chat: LlamaChat;
}

export function isLocalModelFetched(options: LocalOptions): boolean {
  return localSource(options, DEFAULT_MODELS).isFetched();
}

/**
 * A model run inside this process. Its runtime and weights are fetched on the first request, and
 * with them whatever `fetchMore` adds.
 */
export function local(
  options: LocalOptions = {},
  fetchMore?: (run: RunOptions) => Promise<void>,
): Model {
  const source = localSource(options, DEFAULT_MODELS);
  let session: Session | undefined;
  // There is one context, so requests take turns.
  let queue: Promise<unknown> = Promise.resolve();

  async function start(run: RunOptions): Promise<Session> {
    const isFirstUse = !source.isFetched();
    const loaded = await source.load(run);
    if (isFirstUse) await fetchMore?.(run);
    const context = await loaded.model.createContext({ contextSize: { max: CONTEXT_TOKENS } });
    // Left to think first, a model takes minutes on a CPU. An Instruct model has no thought to skip.
    const thoughts = /instruct/i.test(loaded.name) ? "auto" : "discourage";
    const chatWrapper = loaded.library.resolveChatWrapper(loaded.model, {
      customWrapperSettings: {
        jinjaTemplate: { reasoning: false },
        gemma4: { reasoning: false },
        qwen: { thoughts },
      },
    });
    const contextSequence = context.getSequence();
    const chat = new loaded.library.LlamaChat({ contextSequence, chatWrapper });
    return { ...loaded, chat };
  }

  return withPromptedTools({
    name: source.name,
    isLocal: true,
    describe: () => Promise.resolve({ billions: source.billions(), contextTokens: CONTEXT_TOKENS }),
    generate(request, run = {}) {
      const reply = queue.then(async () => generate((session ??= await start(run)), request, run));
      queue = reply.catch(() => undefined);
      return reply;
    },
  });
}

async function generate(
  { name, llama, model, chat }: Session,
  { system, messages, schema, replyStart = "", ...request }: ModelRequest,
  { signal, onText, isEnough }: GenerateOptions,
): Promise<Reply> {
  const history: ChatItem[] = [
    { type: "system", text: system },
    ...messages.map((message): ChatItem =>
      message.role === "model"
        ? { type: "model", response: [message.text] }
        : { type: "user", text: textOf(message) },
    ),
    { type: "model", response: replyStart ? [replyStart] : [] },
  ];
  const { contextText } = chat.chatWrapper.generateContextState({ chatHistory: history });
  const prompt = contextText.tokenize(model.tokenizer);
  const inputTokens = prompt.length;
  // The runtime would make room by silently dropping the start of the conversation.
  const room = chat.sequence.contextSize - inputTokens;
  if (room < Math.min(REPLY_TOKENS, request.maxOutputTokens ?? Infinity)) {
    throw new TaskHelperError(
      "model",
      `The request, at ${inputTokens} tokens, is too long for ${name}.`,
      "Shorten the text, or use a larger model.",
    );
  }
  if (request.wantsOdds) {
    signal?.throwIfAborted();
    const odds = await oddsAfter(prompt, { model, chat });
    return { text: odds[0]!.token, odds, model: name, usage: { inputTokens, outputTokens: 1 } };
  }
  const form = request.grammar ?? (replyStart ? undefined : PROSE);
  let grammar: unknown;
  if (schema) grammar = await llama.createGrammarForJsonSchema(withOneOf(schema));
  else if (form) grammar = await llama.createGrammar({ grammar: form });

  const enough = new AbortController();
  let text = replyStart;
  let outputTokens = 0;
  onText?.(text);
  const { metadata } = await chat
    .generateResponse(history, {
      signal: signal ? AbortSignal.any([signal, enough.signal]) : enough.signal,
      stopOnAbortSignal: true,
      grammar,
      maxTokens: Math.min(request.maxOutputTokens ?? (schema ? room : REPLY_TOKENS), room),
      temperature: request.temperature ?? 0.3,
      // A list repeats its marks, and a caller with `isEnough` ends loops itself.
      repeatPenalty: isEnough ? false : undefined,
      customStopTriggers: request.stop,
      onToken: (tokens) => (outputTokens += tokens.length),
      onTextChunk(chunk) {
        if (enough.signal.aborted) return;
        text += chunk;
        onText?.(text);
        if (isEnough?.(text)) enough.abort();
      },
    })
    .finally(() => signal?.throwIfAborted());
  if (metadata.stopReason === "maxTokens") throw replyTooLong(name);
  return { text, model: name, usage: { inputTokens, outputTokens } };
}

async function oddsAfter(
  prompt: number[],
  { model, chat: { sequence } }: Pick<Session, "model" | "chat">,
): Promise<NonNullable<Reply["odds"]>> {
  await sequence.adaptStateToTokens(prompt.slice(0, -1), false);
  const generateNext = { probabilities: true, options: { temperature: 1, topK: 20, topP: 1 } };
  const unread = prompt.slice(sequence.nextTokenIndex, -1);
  const results = await sequence.controlledEvaluate([
    ...unread,
    [prompt.at(-1)!, { generateNext }],
  ]);
  return Array.from(results.at(-1)!.next.probabilities, ([token, chance]) => ({
    token: model.detokenize([token]),
    logprob: Math.log(chance),
  }));
}

/** The runtime's grammars know only `oneOf`, and allow nothing but null in place of an `anyOf`. */
function withOneOf(schema: JsonSchema): JsonSchema {
  // oxlint-disable-next-line typescript/no-unsafe-return -- a copy of an object is an object
  return JSON.parse(JSON.stringify(schema).replaceAll('"anyOf":[', '"oneOf":['));
}
