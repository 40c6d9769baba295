import * as z from "zod";
import { messageOf, TaskHelperError } from "../errors.ts";
import { type CacheSettings, dataBlock } from "../model/model.ts";
import { TOOLS } from "./tools.ts";

/** Who the model is in a chat or a plan, and how its memory is kept. */
export interface Agent {
  name: string;
  description?: string | undefined;
  model?: string | undefined;
  instruction?: string | undefined;
  staticInstruction?: string | undefined;
  /** The names of its tools. All of them if absent. */
  tools?: string[] | undefined;
  references: { name: string; text: string }[];
  urls: string[];
  topK?: number | undefined;
  temperature?: number | undefined;
  /** Whether a request has the conversation so far. */
  seesEarlierTurns: boolean;
  /** Fields of ADK's that the file sets, and that mean nothing here. */
  ignored: string[];
  compaction: { interval: number; overlap: number; model?: string | undefined };
  cache: Omit<CacheSettings, "path">;
}

export const DEFAULT_AGENT: Agent = {
  name: "assistant",
  instruction:
    "You help one person think through their goals, make plans and follow them to the end.",
  references: [],
  urls: [],
  seesEarlierTurns: true,
  ignored: [],
  compaction: { interval: 20, overlap: 5 },
  cache: { minTokens: 2048, ttlSeconds: 3600, uses: 15 },
};

/** All that an agent's file says to the model, the static part first. */
export function personaOf({
  staticInstruction,
  references,
  instruction,
  description,
}: Agent): string {
  const manuals = references.map(({ name, text }) =>
    dataBlock("reference", `${name}\n\n${text.trim()}`),
  );
  return [staticInstruction?.trim(), ...manuals, (instruction ?? description)?.trim()]
    .filter(Boolean)
    .join("\n\n");
}

const TOOL_NAMES = TOOLS.map(({ name }) => name);
/** ADK's built-in tools: one is ours by another name, and two are always on. */
const ADK_TOOLS = new Map([
  ["load_memory", ["search_memory"]],
  ["preload_memory", []],
  ["url_context", []],
]);

const { compaction, cache } = DEFAULT_AGENT;

/** Takes `"5"` for 5. */
const whole = (least: number, most: number): z.ZodType<number> =>
  z.preprocess(
    (value) => (typeof value === "string" && /^\d+$/.test(value.trim()) ? Number(value) : value),
    z.int().min(least).max(most),
  );

/** Takes one item for a list of one. */
const listOf = <T>(item: z.ZodType<T>): z.ZodType<T[]> =>
  z.preprocess((value) => (typeof value === "string" ? [value] : value), z.array(item));

const toolName = z.preprocess(
  (value) => (typeof value === "object" && value !== null && "name" in value ? value.name : value),
  z.enum([...TOOL_NAMES, ...ADK_TOOLS.keys()], {
    error: ({ input }) =>
      `there is no tool ${JSON.stringify(input)}. The tools are ${TOOL_NAMES.join(", ")}`,
  }),
);

const modelName = z
  .string()
  .trim()
  .regex(/^(local:.+|\S+)$/, "is not a model's name")
  .optional();

const IGNORED = [
  "output_key",
  "disallow_transfer_to_parent",
  "disallow_transfer_to_peers",
] as const;

const fileSchema = z.strictObject({
  agent_class: z.literal("LlmAgent").optional(),
  name: z
    .string()
    .trim()
    .min(1)
    .refine((name) => name !== "user", 'cannot be "user"'),
  description: z.string().optional(),
  model: modelName,
  instruction: z.string().optional(),
  static_instruction: z.string().optional(),
  tools: listOf(toolName).optional(),
  references: listOf(z.string().trim().min(1)).default([]),
  top_k: whole(0, 50).optional(),
  include_contents: z.enum(["default", "none"], { error: "must be default or none" }).optional(),
  generate_content_config: z
    .looseObject({
      temperature: z.coerce
        .number({ error: "must be a number from 0 to 2" })
        .min(0)
        .max(2)
        .optional(),
    })
    .prefault({}),
  events_compaction_config: z
    .strictObject({
      compaction_interval: whole(1, 200).default(compaction.interval),
      overlap_size: whole(0, 50).default(compaction.overlap),
      model: modelName,
    })
    .prefault({}),
  context_cache_config: z
    .strictObject({
      min_tokens: whole(0, 10_000_000).default(cache.minTokens),
      ttl_seconds: whole(60, 604_800).default(cache.ttlSeconds),
      cache_intervals: whole(1, 100).default(cache.uses),
    })
    .prefault({}),
  output_key: z.string().optional(),
  disallow_transfer_to_parent: z.unknown().optional(),
  disallow_transfer_to_peers: z.unknown().optional(),
});

type Mistake = (keys: PropertyKey[], problem: string, hint?: string) => TaskHelperError;

/** The values in a YAML text, and a way to make an error that names the line of any of them. */
async function readYaml(
  path: string,
  source: string,
): Promise<{ values: unknown; mistake: Mistake }> {
  const { isMap, isNode, isScalar, LineCounter, parseDocument } = await import("yaml");
  const lineCounter = new LineCounter();
  // What a copy from a web page or a chat brings with it. The lines keep their numbers.
  const text = source.replaceAll("\xa0", " ").replace(/^```(ya?ml)?[ \t]*$/gim, "");
  const document = parseDocument(text, {
    lineCounter,
    prettyErrors: false,
    logLevel: "error",
  });
  const errorAt = (
    offset: number,
    problem: string,
    hint = "Correct the file.",
  ): TaskHelperError => {
    const line = lineCounter.linePos(offset).line || 1;
    return new TaskHelperError(
      "input",
      `${path}, line ${line}: ${problem.replace(/\.?$/, ".")}`,
      hint,
    );
  };
  const offsetOf = (keys: PropertyKey[]): number => {
    if (keys.length === 0) return 0;
    const parent = document.getIn(keys.slice(0, -1), true);
    const node = isMap(parent)
      ? parent.items.find(({ key }) => isScalar(key) && key.value === keys.at(-1))?.key
      : document.getIn(keys, true);
    return (isNode(node) ? node.range?.[0] : undefined) ?? offsetOf(keys.slice(0, -1));
  };

  const [syntax] = document.errors;
  if (syntax) {
    const problem =
      syntax.code === "MULTIPLE_DOCS" ? "a second document begins here" : syntax.message;
    const hint = "Indent with spaces, and put text that has a colon in quotes or after a |.";
    throw errorAt(syntax.pos[0], problem, hint);
  }
  try {
    return {
      // A key with no value counts as absent.
      values: document.toJS({ reviver: (_, value) => value ?? undefined }),
      mistake: (keys, problem, hint) => errorAt(offsetOf(keys), problem, hint),
    };
  } catch (error) {
    throw errorAt(0, messageOf(error));
  }
}

function checkedFields(values: unknown, mistake: Mistake): z.infer<typeof fileSchema> {
  const { data, error } = fileSchema.safeParse(values ?? {}, { error: describeIssue });
  if (data) return data;
  // A misspelt field comes first, as it explains a missing one.
  const unknown = error.issues.find((issue) => issue.code === "unrecognized_keys");
  if (unknown) {
    const {
      path,
      keys: [key = ""],
    } = unknown;
    const hint = `The fields are ${Object.keys(fileSchema.shape).slice(1, -IGNORED.length).join(", ")}.`;
    throw mistake([...path, key], `there is no field "${key}"`, path.length > 0 ? undefined : hint);
  }
  const { path, message } = error.issues[0]!;
  const field = path.filter((key) => typeof key === "string").join(".") || "the file";
  throw mistake(path, `${field}: ${message}`);
}

/** Reads an agent's YAML. `readReference` gives the text of a file that it names. */
export async function parseAgent(
  path: string,
  source: string,
  readReference: (name: string) => Promise<string>,
): Promise<Agent> {
  const { values, mistake } = await readYaml(path, source);
  const file = checkedFields(values, mistake);
  const { events_compaction_config: compacting, context_cache_config: caching } = file;
  const { temperature, ...generation } = file.generate_content_config;
  const urls = file.references.filter((name) => /^https?:\/\//i.test(name));
  const references: Agent["references"] = [];
  for (const [at, name] of file.references.entries()) {
    try {
      if (!urls.includes(name)) references.push({ name, text: await readReference(name) });
    } catch (error) {
      throw error instanceof TaskHelperError
        ? mistake(["references", at], error.message, error.hint)
        : error;
    }
  }
  return {
    name: file.name,
    description: file.description,
    model: file.model,
    instruction: file.instruction,
    staticInstruction: file.static_instruction,
    tools: file.tools?.flatMap((name) => ADK_TOOLS.get(name) ?? name),
    references,
    urls,
    topK: file.top_k,
    temperature,
    seesEarlierTurns: file.include_contents !== "none",
    ignored: [...IGNORED.filter((field) => file[field] !== undefined), ...Object.keys(generation)],
    compaction: {
      interval: compacting.compaction_interval,
      overlap: compacting.overlap_size,
      model: compacting.model,
    },
    cache: {
      minTokens: caching.min_tokens,
      ttlSeconds: caching.ttl_seconds,
      uses: caching.cache_intervals,
    },
  };
}

const SHAPES: Record<string, string> = {
  string: "text",
  array: "a list",
  object: "lines like name: value",
};

function describeIssue(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.input === undefined) return "is missing";
  if (issue.code === "too_small")
    return issue.origin === "string" ? "is empty" : `must be at least ${issue.minimum}`;
  if (issue.code === "too_big") return `must be at most ${issue.maximum}`;
  return issue.code === "invalid_type"
    ? `must be ${SHAPES[issue.expected] ?? "a whole number"}`
    : undefined;
}
