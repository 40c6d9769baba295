import type * as z from "zod";
import { TaskHelperError } from "../errors.ts";
import {
  type Message,
  type Model,
  type ModelRequest,
  type Reply,
  toJsonSchema,
} from "../model/model.ts";
import type { RunOptions } from "../progress.ts";
import { findJson } from "./find-json.ts";

const PROBLEMS_LISTED = 12;

export type Checked<T> = { value: T } | { problems: string[] };

/** A request, and how to read its reply. */
export interface Question<T> {
  stage: "outline" | "steps" | "revision";
  request: ModelRequest;
  read: (text: string) => Checked<T>;
}

export interface Answer<T> {
  value: T;
  replies: Reply[];
}

/** A question whose reply must fit `schema`, and then pass `check`. */
export function question<Shape, T>(parts: {
  stage: Question<T>["stage"];
  system: string;
  messages: Message[];
  schema: z.ZodType<Shape>;
  check: (reply: Shape) => Checked<T>;
}): Question<T> {
  const { stage, system, messages, schema, check } = parts;
  return {
    stage,
    request: { system, messages, schema: toJsonSchema(schema) },
    read(text) {
      const json = findJson(text);
      if (json === undefined) return { problems: ["the reply is not a complete JSON object"] };
      const parsed = schema.safeParse(json, {
        error: ({ input }) => (input === undefined ? "is missing" : undefined),
      });
      if (parsed.success) return check(parsed.data);
      return { problems: parsed.error.issues.map((i) => `${i.path.join(".")}: ${i.message}`) };
    },
  };
}

/** Asks, and asks once more with a list of the problems if the reply has any. */
export async function ask<T>(
  model: Model,
  { stage, request, read }: Question<T>,
  options: RunOptions,
): Promise<Answer<T>> {
  const send = (messages: Message[], as: typeof stage | "repair"): Promise<Reply> => {
    let counted = -1;
    const onText = (text: string): void => {
      const count = text.split('"minutes"').length - 1;
      if (count !== counted) options.onProgress?.({ type: "steps", count });
      counted = count;
    };
    options.onProgress?.({ type: "stage", stage: as });
    return model.generate({ ...request, messages }, { ...options, onText });
  };

  const first = await send(request.messages, stage);
  const checked = read(first.text);
  if ("value" in checked) return { value: checked.value, replies: [first] };

  const second = await send(
    [
      ...request.messages,
      // Gemini refuses an empty turn.
      { role: "model", text: first.text.trim() || "(nothing)" },
      { role: "user", text: repairPrompt(checked.problems) },
    ],
    "repair",
  );
  const repaired = read(second.text);
  if ("value" in repaired) return { value: repaired.value, replies: [first, second] };
  throw new TaskHelperError(
    "model",
    `${second.model} gave no usable plan, even when asked to repair it (${repaired.problems.slice(0, 3).join("; ")}).`,
    "Nothing was saved. Try again, or choose another model.",
    { remedy: "other-model" },
  );
}

function repairPrompt(problems: string[]): string {
  const list = problems.slice(0, PROBLEMS_LISTED).map((problem) => `- ${problem}`);
  return `That reply has problems:\n${list.join("\n")}\nSend the whole JSON again with them fixed.`;
}
