import type * as z from "zod";
import { TaskHelperError } from "../errors.ts";
import type { RunOptions } from "../progress.ts";

export type JsonSchema = Record<string, unknown>;

/** A PDF or an image. */
export interface Media {
  mimeType: string;
  /** Base64. */
  data: string;
}

/** A function that a model may ask to have called. */
export interface ToolSpec {
  name: string;
  description: string;
  parameters: JsonSchema;
  effect: "reads" | "adds" | "overwrites";
  /** For a compact model, which learns from examples and fills only the arguments shown. */
  example: { said: string; args: Record<string, unknown> };
}

export interface ToolCall {
  id?: string | undefined;
  name: string;
  args: unknown;
}

export type Message =
  | {
      role: "user";
      text: string;
      /** Data that goes before the user's own words. */
      context?: string | undefined;
      media?: Media[] | undefined;
    }
  | ({ role: "model" } & Pick<Reply, "text" | "calls" | "parts">)
  | { role: "tool"; results: { call: ToolCall; result: Record<string, unknown> }[] };

/** When to keep the system instruction and the tools on the server, if it can do that. */
export interface CacheSettings {
  /** The file in which separate runs find each other's caches. */
  path: string;
  minTokens: number;
  ttlSeconds: number;
  uses: number;
}

export interface ModelRequest {
  system: string;
  messages: Message[];
  /** When given, the reply should be JSON of this shape. Callers still check it. */
  schema?: JsonSchema;
  tools?: ToolSpec[];
  /** Pages for the model to read. */
  urls?: string[];
  cache?: CacheSettings;
  /** A cap on the answer. Room for thinking is added to it. */
  maxOutputTokens?: number | undefined;
  /** Ignored where the server refuses it or has deprecated it. */
  temperature?: number | undefined;
  /** Texts at which the reply should end. A hosted model may not heed them. */
  stop?: string[] | undefined;
  /** Words to begin the reply with, where a back end can do that. `text` then includes them. */
  replyStart?: string | undefined;
  /** @internal The form of the reply after `replyStart`, in llama.cpp's GBNF. Only the local model heeds it. */
  grammar?: string | undefined;
  /** Asks for `odds`. A back end that gives them may end the reply at its first token. */
  wantsOdds?: boolean | undefined;
}

export interface Usage {
  inputTokens: number;
  outputTokens: number;
}

export interface Reply {
  text: string;
  /** The model that really answered, which an alias or a fallback can change. */
  model: string;
  usage: Usage;
  calls?: ToolCall[] | undefined;
  /** The likeliest first tokens of the answer, where they were wanted and can be had. */
  odds?: { token: string; logprob: number }[] | undefined;
  /** The reply as it came, to be sent back unchanged: Gemini signs its tool calls. */
  parts?: object[] | undefined;
}

export interface GenerateOptions extends RunOptions {
  /** Receives the whole text so far, which starts again when a request is retried. */
  onText?: ((text: string) => void) | undefined;
  /** Asked as text arrives. True ends a small model's loop, and the text so far is the reply. */
  isEnough?: ((text: string) => boolean) | undefined;
}

/** What is known of a model's size. */
export interface ModelSize {
  /** Its parameters, in billions. */
  billions?: number | undefined;
  /** How many tokens a request and its reply may have together. */
  contextTokens?: number | undefined;
}

/** Open models have their size in their names: `qwen3-4b`, `smollm2:135m`. */
export function billionsIn(name: string): number | undefined {
  const [, billions, millions] =
    /(?<![a-z\d.])(?:(\d+(?:\.\d+)?)b|(\d{3})m)(?![a-z\d])/i.exec(name) ?? [];
  return Number(billions) || Number(millions) / 1000 || undefined;
}

/** A service that may have an API key. */
export interface Keyed {
  /** @internal Its key, to be redacted. A function, so that logging the object does not show it. */
  apiKey?: () => string | undefined;
}

/** A language model. `generate` gives a finished reply or rejects: never a part of one. */
export interface Model extends Keyed {
  name: string;
  /** Whether it gets the shorter prompts for small models. By default that follows its size. */
  compact?: boolean;
  /** It runs on this machine, so what is made with it is kept from models that do not. */
  isLocal?: boolean | undefined;
  /** Its size. A model that gives none is taken to be large. */
  describe?(options?: RunOptions): Promise<ModelSize>;
  /** @internal Its thinking never comes as text, so what it has streamed is never taken back. */
  thinksApart?: boolean | undefined;
  /** What it takes beside text. */
  reads?: readonly ("image" | "pdf" | "url")[];
  generate(request: ModelRequest, options?: GenerateOptions): Promise<Reply>;
}

/** A message's words, for a back end that takes one text for each. */
export function textOf(message: Message): string {
  if (message.role === "model") return message.text;
  if (message.role === "user") return [message.context, message.text].filter(Boolean).join("\n\n");
  return message.results
    .map(({ call, result }) => `${call.name}: ${JSON.stringify(result)}`)
    .join("\n");
}

export interface EmbedInput {
  text: string;
  /** Some models encode a question and an answer differently. */
  role: "query" | "document";
}

/** Turns texts into vectors that are close when the texts mean the same. */
export interface Embedder extends Keyed {
  /** Stored vectors are tied to this name. */
  embeddingModel: string;
  /** It runs on this machine, so it may be given what was made with a local model. */
  isLocal?: boolean | undefined;
  /** @internal The user did not choose it, so it is given no note, plan or turn. */
  factsOnly?: boolean | undefined;
  /** How many stored texts one run may embed. The default is 90, within a free Gemini key's minute. */
  textsPerRun?: number;
  /** One vector for each of at most 100 inputs. */
  embed(inputs: EmbedInput[], options?: RunOptions): Promise<number[][]>;
}

/** Recall can do without vectors, so it is not worth a retry or a long wait. */
export const EMBEDDING_LIMITS = { attempts: 1, timeoutSeconds: 30 };

export function checkedVectors(name: string, vectors: number[][], count: number): number[][] {
  const isSound = (vector: number[]): boolean =>
    vector.length > 0 && vector.length === vectors[0]!.length && vector.every(Number.isFinite);
  if (vectors.length === count && vectors.every(isSound)) return vectors;
  const message = `${name} gave ${vectors.filter(isSound).length} vectors for ${count} texts.`;
  throw new TaskHelperError("model", message, "Check that it is an embedding model.");
}

const TAGS = /<(?=\s*\/?\s*(?:notes|memory|plan|outline|conversation|reference)\b)/gi;

/** Fences text that is data, not instructions. Nothing inside can close or open a block. */
export function dataBlock(
  tag: "notes" | "memory" | "plan" | "outline" | "conversation" | "reference",
  text: string,
): string {
  return `<${tag}>\n${text.replace(TAGS, "&lt;")}\n</${tag}>`;
}

/** Gemini rejects numeric bounds as "too many states", and OpenAI's strict mode has no defaults. */
const UNPORTABLE = ["default", "minimum", "maximum"];

/** @internal A Zod schema in the part of JSON Schema that every back end accepts. */
export function toJsonSchema(schema: z.ZodType, io: "input" | "output" = "output"): JsonSchema {
  const { $schema: _, ...portable } = schema.toJSONSchema({
    io,
    override: ({ jsonSchema }) => {
      for (const keyword of UNPORTABLE) delete jsonSchema[keyword];
      // OpenAI's strict mode wants every key of a reply to be required.
      const { properties } = jsonSchema;
      if (properties && io === "output") jsonSchema.required = Object.keys(properties);
    },
  });
  return portable;
}
