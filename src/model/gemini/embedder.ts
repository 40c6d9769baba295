import { type Embedder, EMBEDDING_PATIENCE } from "../model.ts";
import { callGemini, type GeminiConnection } from "./client.ts";

const DIMENSIONS = 768;

export function geminiEmbedder(
  connection: GeminiConnection,
  model = "gemini-embedding-2",
): Embedder {
  const { attempts, timeoutSeconds } = EMBEDDING_PATIENCE;
  return {
    embeddingModel: model,
    embed: (inputs, options = {}) =>
      callGemini(
        { ...connection, timeoutSeconds: connection.timeoutSeconds ?? timeoutSeconds },
        model,
        async (client, { signal }) => {
          // This model takes the task in the text, and merges plain strings into one input.
          const contents = inputs.map(({ text, role }) => {
            const task = role === "query" ? "task: search result | query" : "title: none | text";
            return { parts: [{ text: `${task}: ${text}` }] };
          });
          const config = { outputDimensionality: DIMENSIONS, abortSignal: signal };
          // Vertex AI takes one input in a request.
          const batches = connection.vertex ? contents.map((content) => [content]) : [contents];
          const replies = await Promise.all(
            batches.map((batch) => client.models.embedContent({ model, contents: batch, config })),
          );
          return replies.flatMap(({ embeddings = [] }) =>
            embeddings.map(({ values = [] }) => values),
          );
        },
        { ...options, attempts },
      ),
  };
}
