import { TaskHelperError } from "../../errors.ts";
import type { RunOptions } from "../../progress.ts";
import { replyTooLong } from "../retry.ts";
import {
  type GenerateOptions,
  type Model,
  type ModelRequest,
  type Reply,
  textOf,
} from "../model.ts";
import { type Loaded, type LocalOptions, localSource } from "./load.ts";
import { withPromptedTools } from "../prompted-tools.ts";
import type { ChatItem, LlamaChat } from "./runtime.ts";

/** The second is for hubs and mirrors that do not carry the first. Both are Apache-2.0. */
const DEFAULT_MODELS = [
  "hf:unsloth/Qwen3-4B-Instruct-2507-GGUF/Qwen3-4B-Instruct-2507-Q4_K_M.gguf",
  "hf:HuggingFaceTB/SmolLM2-1.7B-Instruct/model.safetensors",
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
    const chat = new loaded.library.LlamaChat({ contextSequence: context.getSequence() });
    return { ...loaded, chat };
  }

  return withPromptedTools({
    name: source.name,
    compact: true,
    generate(request, run = {}) {
      const reply = queue.then(async () => generate((session ??= await start(run)), request, run));
      queue = reply.catch(() => undefined);
      return reply;
    },
  });
}

async function generate(
  { name, llama, model, chat }: Session,
  { system, messages, schema }: ModelRequest,
  { signal, onText }: GenerateOptions,
): Promise<Reply> {
  const history: ChatItem[] = [
    { type: "system", text: system },
    ...messages.map((message): ChatItem =>
      message.role === "model"
        ? { type: "model", response: [message.text] }
        : { type: "user", text: textOf(message) },
    ),
    { type: "model", response: [] },
  ];
  const { contextText } = chat.chatWrapper.generateContextState({ chatHistory: history });
  const inputTokens = contextText.tokenize(model.tokenizer).length;
  // The runtime would make room by silently dropping the start of the conversation.
  if (inputTokens + REPLY_TOKENS > chat.sequence.contextSize) {
    throw new TaskHelperError(
      "model",
      `The request, at ${inputTokens} tokens, is too long for ${name}.`,
      "Shorten the text, or use a larger model.",
    );
  }
  const grammar = await (schema
    ? llama.createGrammarForJsonSchema(schema)
    : llama.createGrammar({ grammar: PROSE }));
  let text = "";
  let outputTokens = 0;
  onText?.(text);
  const { response, metadata } = await chat.generateResponse(history, {
    signal,
    grammar,
    maxTokens: REPLY_TOKENS,
    temperature: 0.3,
    onToken: (tokens) => (outputTokens += tokens.length),
    onTextChunk: (chunk) => onText?.((text += chunk)),
  });
  if (metadata.stopReason === "maxTokens") throw replyTooLong(name);
  return { text: response, model: name, usage: { inputTokens, outputTokens } };
}
