import type { GoogleGenAI } from "@google/genai";
import { messageOf, TaskHelperError } from "../../errors.ts";
import {
  type Attempt,
  type RetryOptions,
  type Transport,
  transportFailure,
  withRetries,
} from "../retry.ts";
import { explainServerError, readServerError } from "./errors.ts";

/** How to reach Gemini. Give an `apiKey`, `vertex`, or both for Vertex AI's express mode. */
export interface GeminiConnection extends Transport {
  apiKey?: string | undefined;
  /** Use Vertex AI. With a project, Google's default credentials sign the requests. */
  vertex?: { project?: string | undefined; location?: string | undefined } | undefined;
  baseUrl?: string | undefined;
}

/** Runs one SDK call with our retries and deadline, and turns what it throws into our errors. */
export async function callGemini<T>(
  connection: GeminiConnection,
  model: string,
  call: (client: GoogleGenAI, attempt: Attempt) => Promise<T>,
  options: RetryOptions,
): Promise<T> {
  const { apiKey, vertex, baseUrl, retrySeconds, fetch: send = fetch } = connection;
  const timeoutSeconds = connection.timeoutSeconds ?? options.timeoutSeconds ?? 60;
  // Given nothing, the SDK would go looking for Google's default credentials.
  if (!apiKey && !vertex?.project) {
    throw new TaskHelperError("settings", "There is no Gemini key.", "Set GEMINI_API_KEY.");
  }
  const sdk = await import("@google/genai");
  const client = new sdk.GoogleGenAI({
    vertexai: vertex !== undefined,
    ...(vertex?.project ? { ...vertex, location: vertex.location ?? "global" } : { apiKey }),
    apiVersion: vertex ? "v1beta1" : "v1beta",
    httpOptions: {
      baseUrl,
      // Error replies are read here: the SDK loses the status of some, and a redirect leaks the key.
      fetch: async (url, init) => {
        const response = await send(url, { ...init, redirect: "manual" });
        if (response.ok) return response;
        const error = readServerError(await response.text(), response.status);
        throw explainServerError(error, model, apiKey);
      },
    },
  });

  const explain = (error: unknown): TaskHelperError => {
    if (error instanceof sdk.ApiError) {
      return explainServerError(readServerError(error.message, error.status), model, apiKey);
    }
    if (vertex && /credential|invalid_grant|ENOENT/i.test(messageOf(error))) {
      return new TaskHelperError(
        "settings",
        "Vertex AI needs Google credentials, and none that work were found.",
        "Run `gcloud auth application-default login`, or set GOOGLE_APPLICATION_CREDENTIALS.",
        { cause: error },
      );
    }
    return transportFailure(error, "Gemini", "Check your connection and proxy.", {
      remedy: "local-model",
    });
  };

  return withRetries(
    (attempt) => call(client, attempt).catch((error: unknown) => Promise.reject(explain(error))),
    { ...options, server: "Gemini", timeoutSeconds, retrySeconds },
  );
}
