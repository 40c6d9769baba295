import type { Event, MemoryEntry } from "@google/adk";
import type { Memory } from "../../app/recall.ts";
import { TaskHelperError } from "../../errors.ts";
import { digest, isObject } from "../../json.ts";
import type { NewTurn } from "../../memory/turns.ts";
import { clip } from "../../text.ts";

const LONGEST_ENTRY = 4000;

export type Metadata = Record<string, unknown>;

/** ADK's entry, with the two fields that its Python version also has. */
export interface Entry extends MemoryEntry {
  /** What `deleteMemory` takes. In `addMemory`, an id of your own that makes the write idempotent. */
  id?: string;
  customMetadata?: Metadata;
}

/** An event as a turn, unless it is a fragment, a summary or has nothing that was said aloud. */
export function fromEvent(event: Event, session: string, metadata?: Metadata): NewTurn[] {
  const text = spokenText(event.content);
  if (!text || event.partial || ("isCompacted" in event && event.isCompacted)) return [];
  const author = event.author ?? event.content?.role ?? "user";
  const eventId = event.id || digest([author, text, event.timestamp]);
  return [
    { session, author, text, timestamp: (event.timestamp || Date.now()) / 1000, eventId, metadata },
  ];
}

export function fromEntry(entry: Entry, shared?: Metadata): NewTurn {
  const text = isObject(entry) ? spokenText(entry.content) : "";
  if (!text || entry.content.parts?.some((part) => part.inlineData ?? part.fileData)) {
    throw new TaskHelperError(
      "input",
      "A memory must have text, and no file.",
      "Give { content: { parts: [{ text }] } }.",
    );
  }
  return {
    session: "",
    author: entry.author ?? "user",
    text,
    timestamp: (Date.parse(entry.timestamp ?? "") || Date.now()) / 1000,
    eventId: entry.id,
    metadata: (shared ?? entry.customMetadata) && { ...shared, ...entry.customMetadata },
  };
}

export function toEntry({
  id,
  kind,
  key,
  text,
  timestamp,
  author = "user",
  metadata,
}: Memory): Entry {
  const said = kind === "fact" && key ? `${key}: ${text}` : text;
  // ADK's preload tool pastes entries into this tag with no cap and no escaping.
  const safe = clip(said, LONGEST_ENTRY).replace(/<(?=\s*\/?\s*PAST_CONVERSATIONS)/gi, "&lt;");
  return {
    id,
    author,
    content: { role: author === "user" ? "user" : "model", parts: [{ text: safe }] },
    timestamp: new Date(Math.round(timestamp * 1000)).toISOString(),
    ...(isObject(metadata) && { customMetadata: metadata }),
  };
}

export function spokenText(content: Event["content"]): string {
  const texts = (content?.parts ?? []).map((part) =>
    part.thought ? "" : (part.text ?? "").trim(),
  );
  return texts.filter(Boolean).join("\n");
}

/** Names a user's message together with everything that answered it. */
export function exchangeKey({ invocationId }: { invocationId: string }): string {
  return `invocation ${invocationId}`;
}
