import { type CacheSettings, dataBlock } from "../model/model.ts";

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
  compaction: { interval: number; overlap: number; model?: string | undefined };
  cache: Omit<CacheSettings, "path">;
}

export const DEFAULT_AGENT: Agent = {
  name: "assistant",
  instruction:
    "You help one person think through their goals, make plans and follow them to the end.",
  references: [],
  urls: [],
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
