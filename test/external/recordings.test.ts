// Replays recorded Gemini traffic through the SDK. TEST_DATA names the folder that holds it.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { gemini } from "../../src/model/gemini/gemini.ts";
import { event, KEY, raw, startGemini } from "../support/gemini.ts";
import { closedAfterTest } from "../support/sandbox.ts";

const FOLDER = join(process.env.TEST_DATA, "gemini-recordings");

/** What each failure must be called. */
const FAILURES = {
  "error-400-invalid-key": "does not accept your API key",
  "error-403-api-disabled": "disabled",
  "error-404-unknown-embedding-model": "no model named",
  "error-404-unknown-model": "no model named",
  "error-429-errorinfo": "no quota",
  "error-429-per-minute": "rate limit",
  "stream-error-midway": /HTTP 499|broke off/,
  "stream-prompt-blocked": "blocked the prompt",
  "stream-recitation": "RECITATION",
  "unary-empty-candidates": "no candidates",
  "unary-max-tokens-no-parts": "MAX_TOKENS",
  "unary-max-tokens-partial": "MAX_TOKENS",
  "unary-other-no-content": "OTHER",
  "unary-safety-empty-content": "SAFETY",
};

/** The answer's length without thoughts, the model, tokens in and out, and any tool called. */
const REPLIES = {
  "chunks-alias-resolved": [32, "gemini-3.6-flash", 2, 188],
  "chunks-json-with-thoughts": [366, "gemini-3.6-flash", 6, 635],
  "stream-schema-tools-1": [0, "gemini-3-flash-preview", 29, 81, "get_user_country"],
  "stream-schema-tools-2": [51, "gemini-3-flash-preview", 128, 51],
  "stream-text": [32, "gemini-2.0-flash-exp", 13, 8],
  "stream-thoughts": [1938, "gemini-2.5-pro", 34, 1256],
  "stream-url-context": [37, "gemini-2.5-flash", 32, 62],
  "unary-cache-hit": [6, "gemini-2.5-flash", 3520, 44],
  "unary-function-call-signature": [0, "gemini-2.5-pro", 38, 509, "now"],
  "unary-json-schema": [42, "gemini-2.5-flash", 14, 197],
  "unary-text-signature": [1, "gemini-3.5-flash", 15, 73],
  "unary-thought-summary": [13, "gemini-2.5-flash", 14, 26],
  "unary-url-context-mixed": [793, "gemini-2.5-flash", 118, 358],
  "unary-url-context": [131, "gemini-2.5-flash", 32, 88],
};

const replies = readdirSync(FOLDER).filter((name) =>
  /^(error|stream|unary|chunks)-[^.]*\.\w+$/.test(name),
);

it.each(replies)("%s", async (file) => {
  const text = readFileSync(join(FOLDER, file), "utf8");
  const status = Number(/^error-(\d+)/.exec(file)?.[1] ?? 200);
  const body =
    file.endsWith(".sse") || status > 200 ? text : [JSON.parse(text)].flat().map(event).join("");
  const server = closedAfterTest(await startGemini());
  server.queue(raw(body, { status }));
  // A wait's reason is the verdict on the reply, so there is no need to sit it out.
  const onProgress = ({ type, reason }) => {
    if (type === "retry") throw new Error(reason);
  };
  const reply = gemini({ apiKey: KEY, baseUrl: server.url, model: "recorded" }).generate(
    { system: "Be brief.", messages: [{ role: "user", text: "Hello" }] },
    { onProgress },
  );

  const failure = FAILURES[file.split(".")[0]];
  if (failure) return expect(reply).rejects.toThrow(failure);
  const { text: answer, calls, model, usage } = await reply;
  const [length, answeredBy, inputTokens, outputTokens, called] = REPLIES[file.split(".")[0]];
  expect(answer).toHaveLength(length);
  expect(model).toBe(answeredBy);
  expect(usage).toEqual({ inputTokens, outputTokens });
  return expect(calls[0]?.name).toBe(called);
});
