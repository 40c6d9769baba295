import { describe, expect, it, onTestFinished, vi } from "vitest";
import { DEFAULT_MODELS, gemini } from "../../src/model/gemini/gemini.ts";
import { chunkOf, event, KEY, raw, reset, startGemini, streamed } from "../support/gemini.ts";
import { errors } from "../support/gemini-errors.ts";
import { closedAfterTest } from "../support/sandbox.ts";

const REQUEST = { system: "Be brief.", messages: [{ role: "user", text: "Hello" }] };
const HALF = event(chunkOf([{ text: "Half" }]));

const connect = ({ url }, options) =>
  gemini({ apiKey: KEY, baseUrl: url, retrySeconds: 0, ...options });

async function askAfter(replies, options = { model: "gemini-named" }) {
  const server = await startGemini();
  server.queue(...replies);
  const progress = [];
  const model = connect(server, options);
  const outcome = await model
    .generate(REQUEST, { onProgress: (each) => progress.push(each) })
    .catch((error) => error);
  server.close();
  return { outcome, progress, models: server.requests.map((request) => request.model) };
}

describe("Gemini", () => {
  it("joins the text, leaves out thoughts and keeps the last usage", async () => {
    const { outcome } = await askAfter(["é".repeat(100)]);
    expect(outcome).toMatchObject({
      text: "é".repeat(100),
      usage: { inputTokens: 100, outputTokens: 30 },
    });
  });

  it.for(
    [
      [errors.oldKey, "settings", "older keys"],
      [errors.disabled, "settings", "disabled"],
      [errors.region, "settings", "region"],
      [errors.noCredit, "settings", "credit"],
      [errors.unknownModel, "model", "no model named gemini-named"],
      [errors.retired, "model", "retired"],
      [errors.perDay, "model", "Today's quota"],
      [errors.notOnTier, "model", "no quota"],
      [errors.wrapped(errors.wrapped(errors.perDay)), "model", "Today's quota"],
      [errors.perMinute("16564s"), "model", "rate limit"],
      [errors.invalid(`Bad field near ${KEY}`), "model", "Bad field near [key]."],
      [streamed("{", { finishReason: "MAX_TOKENS" }), "model", "MAX_TOKENS"],
      [streamed("{", { finishReason: "CONTINUATION" }), "model", "output limit"],
      [streamed("", { finishReason: "RECITATION" }), "model", "declined to answer (RECITATION)"],
      [streamed("", { finishReason: "SOMETHING_NEW" }), "model", "SOMETHING_NEW"],
      [
        raw(event({ promptFeedback: { blockReason: "SAFETY" } })),
        "model",
        "blocked the prompt (SAFETY)",
      ],
      [raw(event({ candidates: [] })), "model", "no candidates"],
      [raw("", { status: 307, headers: { location: "/elsewhere" } }), "settings", "redirect"],
    ].map(([reply, code, cause]) => ({ reply, code, cause })),
  )("fails at once, in one sentence, with $cause", async ({ reply, code, cause }) => {
    const { outcome, models } = await askAfter([reply]);
    expect(outcome.code).toBe(code);
    expect(models).toHaveLength(1);
    expect(outcome.message).toContain(cause);
    expect(outcome.message).not.toMatch(/[{\n]/);
  });

  it.for([
    ["a 503", errors.overloaded],
    ["a bare 429", errors.bare429],
    ["a reset connection", reset],
    ["a clean close with no finish reason", streamed("Half", { finishReason: null })],
    ["a stream with no events", raw("")],
    ["a close inside an event", raw(HALF.slice(0, 30))],
    ["a destroyed socket", raw(HALF, { ending: "destroy" })],
    ["an error event", raw(HALF + event(errors.overloaded))],
    ["a bare error in mid-stream", raw(`${HALF}${JSON.stringify(errors.overloaded)}\n\n`)],
    ["bad JSON in an event", raw("data: {oops\r\n\r\n")],
    ["a page of HTML", raw("<html>Sign in</html>", { headers: { "content-type": "text/html" } })],
    [
      "an empty JSON error",
      raw("", { status: 502, headers: { "content-type": "application/json" } }),
    ],
  ])("tries again after %s", async ([, reply]) => {
    const { outcome, models } = await askAfter([reply, "Whole"]);
    expect(outcome.text).toBe("Whole");
    expect(models).toHaveLength(2);
  });

  it("doubles its wait when the server names none", async () => {
    const { progress } = await askAfter([reset, reset], { retrySeconds: 0.001 });
    expect(progress.map(({ seconds }) => Math.floor(seconds * 1000))).toEqual([1, 2]);
  });

  it("waits as long as a rate limit says, and stops after three attempts", async () => {
    const { outcome, progress, models } = await askAfter(Array(4).fill(errors.perMinute("0.002s")));
    expect(outcome.code).toBe("model");
    expect(models).toHaveLength(3);
    expect(progress.map(({ seconds }) => seconds)).toEqual([0.002, 0.002]);
  });

  it.for([
    ["before its headers", () => {}],
    ["in mid-stream", raw(HALF, { ending: "hang" })],
  ])("ends a minute's silence %s, but not a slow stream", async ([, hang]) => {
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
    onTestFinished(() => vi.useRealTimers());
    const server = closedAfterTest(await startGemini());
    const fallSilent = (response) => {
      hang(response);
      if (!response.headersSent) vi.advanceTimersByTime(60_000);
    };
    server.queue(fallSilent, "x".repeat(61 * 4));
    const progress = [];
    const reply = await connect(server, { model: "m" }).generate(REQUEST, {
      onText: (text) => vi.advanceTimersByTime(text === "Half" ? 60_000 : 45_000),
      onProgress: (each) => progress.push(each),
    });
    expect(reply.text).toHaveLength(61 * 4);
    expect(progress).toMatchObject([{ reason: "Nothing came from Gemini for 60 s." }]);
  });

  it.for([
    ["is retired", [errors.retired]],
    ["is out of quota for the day", [errors.perDay]],
    ["is not on the user's tier", [errors.notOnTier]],
    ["stays overloaded", Array(3).fill(errors.overloaded)],
  ])("moves on, and says so, when the first default model %s", async ([, replies]) => {
    const { outcome, progress } = await askAfter([...replies, "Hi"], {});
    expect(outcome.model).toBe(DEFAULT_MODELS[1]);
    expect(progress.at(-1).message).toContain(`Trying ${DEFAULT_MODELS[1]} instead`);
    expect(progress).toHaveLength(replies.length);
  });

  it("does not go back to a dead model for the next request", async () => {
    const server = await startGemini();
    server.queue(errors.perDay);
    const model = connect(server);
    await model.generate(REQUEST);
    await model.generate(REQUEST);
    server.close();
    expect(server.requests).toHaveLength(3);
  });

  it("makes no request without a key, and refuses a name that would bend the URL", async () => {
    const { outcome, models } = await askAfter([], { apiKey: undefined });
    expect([outcome.code, models]).toEqual(["settings", []]);
    expect(() => gemini({ model: "flash#x" })).toThrow("not a model name");
  });
});
