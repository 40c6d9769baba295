import * as z from "zod";
import { type Embedder, EMBEDDING_PATIENCE } from "../model.ts";
import { type OpenAiConnection, post } from "./client.ts";

const replySchema = z.object({
  data: z.array(z.object({ index: z.number().default(0), embedding: z.array(z.number()) })),
});

export function openaiEmbedder(connection: OpenAiConnection): Embedder {
  const { attempts, timeoutSeconds } = EMBEDDING_PATIENCE;
  return {
    embeddingModel: `openai:${connection.model}`,
    embed: (inputs, options = {}) =>
      post(
        { ...connection, timeoutSeconds: connection.timeoutSeconds ?? timeoutSeconds },
        { path: "embeddings", body: { input: inputs.map(({ text }) => text) } },
        async (response) =>
          replySchema
            .parse(await response.json())
            .data.toSorted((a, b) => a.index - b.index)
            .map(({ embedding }) => embedding),
        { ...options, attempts },
      ),
  };
}
