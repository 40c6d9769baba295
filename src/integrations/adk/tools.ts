import { BaseTool, type RunAsyncToolRequest } from "@google/adk";
import type { FunctionDeclaration } from "@google/genai";
import { MEMORY_TOOLS } from "../../agent/memory-tools.ts";
import type { Tool, ToolResult } from "../../agent/tool.ts";
import { mentionsOf } from "../../memory/recall/mentions.ts";
import { markForgotten } from "../../memory/turns.ts";
import { exchangeKey, spokenText } from "./entries.ts";
import { INTERNALS, type MemoryService } from "./service.ts";

/** Makes ADK tools for the run's own user: `remember`, `recall`, `forget`, `save_note` and `search_memory`. */
export function createMemoryTools(service: MemoryService): BaseTool[] {
  return MEMORY_TOOLS.map((tool) => new MemoryTool(tool, service));
}

class MemoryTool extends BaseTool {
  readonly #tool: Tool;
  readonly #service: MemoryService;

  constructor(tool: Tool, service: MemoryService) {
    super(tool);
    this.#tool = tool;
    this.#service = service;
  }

  override _getDeclaration(): FunctionDeclaration {
    const { name, description, parameters } = this.#tool;
    return { name, description, parametersJsonSchema: parameters };
  }

  override async runAsync({ args, toolContext }: RunAsyncToolRequest): Promise<ToolResult> {
    const { open, options } = this.#service[INTERNALS];
    const run = toolContext.invocationContext;
    const app = open(run.session);
    const facts = this.name === "forget" ? await app.listFacts() : [];
    const result = await this.#tool.call(args, { app, options });
    const forgotten = facts.find(({ id }) => id === result.id);
    if (!forgotten) return result;
    // The session still has the fact, and so may the reply to come. Neither must be ingested later.
    const { events } = run.session;
    const mentions = mentionsOf(
      forgotten,
      events.map(({ content }) => spokenText(content)),
    );
    const exchanges = [
      run,
      ...events.filter((event, at) => event.invocationId && mentions[at]!.echoes),
    ];
    await markForgotten(app.workspace.stores, [...new Set(exchanges.map(exchangeKey))], options);
    return result;
  }
}
