import {
  BasePlugin,
  type Context,
  type Event,
  type InvocationContext,
  isFinalResponse,
  type LlmRequest,
} from "@google/adk";
import { describeBackground } from "../../app/recall.ts";
import { spokenText } from "./entries.ts";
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
