import {
  fromJsonSchema,
  McpServer,
  ResourceNotFoundError,
  ResourceTemplate,
} from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { TOOLS } from "../agent/tools.ts";
import type { App } from "../app/task-helper.ts";
import { TaskHelperError } from "../errors.ts";
import type { RunOptions } from "../progress.ts";
import { clip, oneLine } from "../text.ts";

const PLANS_LISTED = 50;
const INSTRUCTIONS =
  "One user's plans and memory. Call recall with no key at the start of a conversation to learn what they have said about themselves.";

interface McpOptions extends RunOptions {
  version: string;
}

/** Serves the tool table over stdio. It holds no state, so any number can run beside the CLI. */
export function serveMcp(app: App, options: McpOptions): { close: () => Promise<void> } {
  return serveStdio(() => {
    const server = new McpServer(
      { name: "task-helper", version: options.version },
      { instructions: INSTRUCTIONS },
    );
    addTools(server, app, options);
    addResources(server, app, options);
    return server;
  });
}

function addTools(server: McpServer, app: App, { onProgress }: McpOptions): void {
  for (const { name, description, parameters, returns, effect, isIdempotent, call } of TOOLS) {
    const annotations = {
      readOnlyHint: effect === "reads",
      destructiveHint: effect === "overwrites",
      idempotentHint: isIdempotent,
      openWorldHint: name === "make_plan",
    };
    const schemas = {
      inputSchema: fromJsonSchema(parameters),
      outputSchema: fromJsonSchema(returns),
    };
    server.registerTool(
      name,
      { description, annotations, ...schemas },
      async (args, { mcpReq: { signal } }) => {
        const result = await call(args, { app, options: { signal, onProgress } });
        const text = JSON.stringify(result);
        return {
          content: [{ type: "text", text }],
          structuredContent: result,
          isError: result.status === "error",
        };
      },
    );
  }
}

function addResources(server: McpServer, app: App, options: RunOptions): void {
  const json = { mimeType: "application/json" };
  const markdown = { mimeType: "text/markdown" };
  server.registerResource(
    "facts",
    "task-helper://facts",
    { ...json, description: "What the user has said about themselves" },
    async (uri) => ({
      contents: [{ uri: uri.href, ...json, text: JSON.stringify(await app.listFacts(), null, 2) }],
    }),
  );
  const plans = new ResourceTemplate("task-helper://plans/{id}", {
    list: async () => ({
      resources: (await app.listPlans(PLANS_LISTED, options)).plans.map(({ id, goal }) => ({
        uri: `task-helper://plans/${id}`,
        name: `Plan ${id}: ${clip(oneLine(goal), 80)}`,
      })),
    }),
  });
  server.registerResource(
    "plan",
    plans,
    { ...markdown, description: "A plan as a checklist with dates" },
    async (uri, { id }) => {
      const { text } = await app.exportPlans(Number(id), "md", options).catch((error: unknown) => {
        throw error instanceof TaskHelperError && error.code === "not_found"
          ? new ResourceNotFoundError(uri.href)
          : error;
      });
      return { contents: [{ uri: uri.href, ...markdown, text }] };
    },
  );
}
