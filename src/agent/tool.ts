import * as z from "zod";
import type { BriefOptions } from "../app/brief.ts";
import type { App } from "../app/task-helper.ts";
import { TaskHelperError } from "../errors.ts";
import type { Item } from "../memory/recall/corpus.ts";
import { toJsonSchema, type ToolSpec } from "../model/model.ts";

/** Bound by code. Nothing here is ever a model's to choose. */
export interface ToolContext {
  app: App;
  options: BriefOptions & { except?: (item: Item) => boolean };
}

export interface ToolResult extends Record<string, unknown> {
  status: "success" | "not_found" | "error";
  message?: string;
}

export interface Tool extends ToolSpec {
  /** Calling it again with the same arguments changes nothing more. */
  isIdempotent: boolean;
  /** The JSON Schema of its result. */
  returns: Record<string, unknown>;
  /** Never rejects for bad arguments or an expected failure: the caller is told, and can try again. */
  call: (args: unknown, context: ToolContext) => Promise<ToolResult>;
}

export function defineTool<Input extends z.ZodRawShape, Output extends z.ZodRawShape>(
  definition: Pick<Tool, "name" | "description" | "example" | "effect"> & {
    isIdempotent?: false;
    input: Input;
    output: Output;
    run: (
      args: z.infer<z.ZodObject<Input>>,
      context: ToolContext,
    ) => Promise<z.input<z.ZodObject<Output>>> | z.input<z.ZodObject<Output>>;
  },
): Tool {
  const { input, output, run, isIdempotent = true, ...spec } = definition;
  const [inputSchema, outputSchema] = [z.object(input), z.object(output)];
  const envelope = {
    status: z.enum(["success", "not_found", "error"]),
    message: z.string().optional(),
  };
  return {
    ...spec,
    isIdempotent,
    parameters: toJsonSchema(inputSchema, "input"),
    returns: toJsonSchema(z.object({ ...envelope, ...outputSchema.partial().shape }), "input"),
    async call(args, context) {
      const parsed = inputSchema.safeParse(withoutNulls(args));
      if (!parsed.success) {
        const problems = parsed.error.issues.map(
          ({ path, message }) => `${path.join(".") || "arguments"}: ${message}`,
        );
        return { status: "error", message: `Bad arguments. ${problems.join("; ")}` };
      }
      try {
        // Parsing drops what the schema does not promise.
        const result: object = outputSchema.parse(await run(parsed.data, context));
        return { status: "success", ...result };
      } catch (error) {
        if (!(error instanceof TaskHelperError)) throw error;
        if (error.code === "not_found") return { status: "not_found", message: error.message };
        return { status: "error", message: `${error.message} ${error.hint}` };
      }
    },
  };
}

/** Models write null for an argument that they mean to leave out. */
function withoutNulls(args: unknown): unknown {
  if (typeof args !== "object" || args === null || Array.isArray(args)) return args;
  return Object.fromEntries(Object.entries(args).filter(([, value]) => value !== null));
}
