import type * as z from "zod";
import { tryJson } from "../../json.ts";
import { toJsonSchema } from "../../model/model.ts";
import type { Checked, Question } from "../ask.ts";
import { findJson } from "./find-json.ts";

/** A question whose reply must fit `schema`, and then pass `check`. */
export function jsonQuestion<Shape, T>(parts: {
  stage: Question<T>["stage"];
  system: string;
  text: string;
  schema: z.ZodType<Shape>;
  check: (reply: Shape) => Checked<T>;
}): Question<T> {
  const { stage, system, text, schema, check } = parts;
  return {
    stage,
    request: { system, messages: [{ role: "user", text }], schema: toJsonSchema(schema) },
    titlesIn: (reply) =>
      [...reply.matchAll(/"title"\s*:\s*("(?:[^"\\]|\\.){0,400}")/g)]
        .map(([, quoted]) => tryJson(quoted!))
        .filter((title) => typeof title === "string"),
    read(reply) {
      const json = findJson(reply);
      if (json === undefined) return { problems: ["the reply is not a complete JSON object"] };
      const parsed = schema.safeParse(json, {
        error: ({ input }) => (input === undefined ? "is missing" : undefined),
      });
      if (parsed.success) return check(parsed.data);
      return { problems: parsed.error.issues.map((i) => `${i.path.join(".")}: ${i.message}`) };
    },
  };
}
