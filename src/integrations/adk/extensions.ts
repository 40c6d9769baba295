// The plugin and the tools. Unlike the service, they need ADK itself at run time.
import {
  BasePlugin,
  BaseTool,
  type Context,
  type Event,
  type InvocationContext,
  isFinalResponse,
  type LlmRequest,
  type RunAsyncToolRequest,
} from "@google/adk";
import type { FunctionDeclaration } from "@google/genai";
import { MEMORY_TOOLS } from "../../agent/memory-tools.ts";
import type { Tool, ToolResult } from "../../agent/tool.ts";
import { spokenText } from "../../app/events.ts";
import { describeBackground } from "../../app/recall.ts";
import { INTERNALS, type MemoryService } from "./service.ts";

/** Makes an ADK plugin that stores each message and reply as it happens, and adds the top matches. */
export function createMemoryPlugin(service: MemoryService): BasePlugin {
  return new MemoryPlugin(service);
}

class MemoryPlugin extends BasePlugin {
  readonly #service: MemoryService;

  constructor(service: MemoryService) {
    super("task_helper_memory");
    this.#service = service;
  }

  // The earlier hook for a user's message comes before it has an event id.
  override async beforeRunCallback({
    invocationContext: run,
  }: {
    invocationContext: InvocationContext;
  }): Promise<undefined> {
    const message = messageOf(run);
    if (!message) return;
    this.#service[INTERNALS].inFlight.add(message.id);
    await this.#store(run, message);
  }

  // The hooks after a run are skipped when the caller stops at the final reply.
  override async onEventCallback({
    invocationContext: run,
    event,
  }: {
    invocationContext: InvocationContext;
    event: Event;
  }): Promise<undefined> {
    if (isFinalResponse(event)) this.#service[INTERNALS].inFlight.delete(messageOf(run)?.id ?? "");
    await this.#store(run, event);
  }

  override async beforeModelCallback({
    callbackContext,
    llmRequest,
  }: {
    callbackContext: Context;
    llmRequest: LlmRequest;
  }): Promise<undefined> {
    const { session, userContent } = callbackContext.invocationContext;
    const query = spokenText(userContent);
    const at = llmRequest.contents.findLastIndex(
      (content) => content.role === "user" && spokenText(content) === query,
    );
    if (!query || at < 0) return;
    const { open, options } = this.#service[INTERNALS];
    const inView = new Set(session.events.map(({ id }) => id));
    const memories = await open(session).recallBackground(query, {
      ...options,
      isConversation: true,
      except: ({ turn }) => inView.has(turn?.eventId ?? ""),
    });
    if (memories.length === 0) return;
    // On a copy, so that recalled text never becomes a part of the session and is stored again.
    const message = llmRequest.contents[at]!;
    llmRequest.contents[at] = {
      ...message,
      parts: [{ text: describeBackground(memories, {}) }, ...(message.parts ?? [])],
    };
  }

  #store({ session }: InvocationContext, event: Event): Promise<void> {
    const { appName, userId, id: sessionId } = session;
    return this.#service.addEventsToMemory({ appName, userId, sessionId, events: [event] });
  }
}

function messageOf({ session, invocationId }: InvocationContext): Event | undefined {
  return session.events.find(
    (event) => event.author === "user" && event.invocationId === invocationId,
  );
}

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
    const { invocationId, session } = run;
    if (forgotten)
      await app.forgetInvocations(forgotten, { invocationId, events: session.events }, options);
    return result;
  }
}
