import { describe, expect, it } from "vitest";
import * as z from "zod";
import { DEFAULT_AGENT } from "../../src/agent/agent.ts";
import { chat } from "../../src/agent/chat.ts";
import { defineTool } from "../../src/agent/tool.ts";
import { openApp } from "../../src/app/task-helper.ts";
import { temporaryFolder } from "../support/sandbox.ts";

const echo = defineTool({
  input: {
    text: z.string(),
    key: z.string().optional(),
    id: z.int().optional(),
    skip: z.boolean().optional(),
    mode: z.enum(["simple"]).optional(),
    refs: z.array(z.string()).optional(),
  },
  output: { args: z.unknown() },
  run: (args) => ({ args }),
});

describe("a tool's arguments", () => {
  it.each([
    [{ key: null, id: "", skip: " ", refs: null }, {}],
    [{ key: "null", id: "NULL", mode: "undefined" }, {}],
    [{ id: "None", skip: "none", mode: "none", key: "none" }, { key: "none" }],
    [
      { id: " 12 ", key: "12" },
      { id: 12, key: "12" },
    ],
    [
      { skip: "False", mode: "Simple" },
      { skip: false, mode: "simple" },
    ],
    [{ refs: '["1.1","1.2"]' }, { refs: ["1.1", "1.2"] }],
    [{ refs: "1.10" }, { refs: ["1.10"] }],
    [{ key: 12 }, { key: "12" }],
    [{ text: "null" }, { text: "null" }],
  ])("%j are read as %j", async (given, meant) => {
    expect((await echo.call({ text: "x", ...given })).args).toEqual({ text: "x", ...meant });
  });

  it("may come as a text of JSON", async () => {
    expect((await echo.call('{"text":"x","id":"2"}')).args).toEqual({ text: "x", id: 2 });
  });

  it.each([
    [null, "text: is missing"],
    [{ text: "" }, "text: is missing"],
    [{ text: 1.1 }, "text:"],
    [{ text: "x", id: "1.5" }, "id:"],
    [{ text: "x", id: "two" }, "id:"],
    ['{"text":', "arguments:"],
  ])("%j are sent back with the fault", async (given, fault) => {
    expect(await echo.call(given)).toEqual({
      status: "error",
      message: expect.stringContaining(fault),
    });
  });
});

/** A chat with a model that gives these replies: a text, or a list of calls of `remember`. */
function chatWith(replies, { agent = DEFAULT_AGENT, contextTokens } = {}) {
  const requests = [];
  const model = {
    name: "scripted",
    describe: async () => ({ contextTokens }),
    async generate(request) {
      requests.push(request);
      const next = replies.shift();
      const calls = Array.isArray(next) ? next.map((args) => ({ name: "remember", args })) : [];
      const text = Array.isArray(next) ? "" : next;
      return { text, calls, model: "scripted", usage: { inputTokens: 1, outputTokens: 1 } };
    },
  };
  const app = openApp({ dir: temporaryFolder(), model: async () => model });
  const notices = [];
  const onProgress = ({ message }) => message && notices.push(message);
  async function say(text) {
    let reply;
    await chat(app, text, {
      session: "s",
      agent,
      onProgress,
      onReply: (turn) => (reply = turn.reply),
    });
    return reply;
  }
  return { app, say, requests, notices };
}

describe("a chat turn", () => {
  it.each(["null", "None", ""])("keeps two facts whose key is %j", async (key) => {
    const { app, say } = chatWith([
      [
        { text: "Tea", key },
        { text: "Jam", key },
      ],
      "Saved.",
    ]);
    await say("Tea and jam");
    expect((await app.listFacts()).map(({ text }) => text)).toEqual(["Tea", "Jam"]);
  });

  it("asks once more after an empty reply, and then fails", async () => {
    expect(await chatWith(["<think>Hm.</think>", "Hello."]).say("Hi")).toBe("Hello.");
    await expect(chatWith(["", " ", "Hello."]).say("Hi")).rejects.toThrow("empty reply");
  });

  it("says what its tools did when the model then stays silent", async () => {
    expect(await chatWith([[{ text: "Tea" }], "", ""]).say("Tea")).toContain("succeeded: remember");
  });

  it("gives a small context the start of a long message, and says so", async () => {
    const { say, requests, notices } = chatWith(["Long."], {
      agent: { ...DEFAULT_AGENT, tools: [] },
      contextTokens: 4096,
    });
    expect(await say("word ".repeat(5000))).toBe("Long.");
    expect(requests[0].messages[0].text).toHaveLength(6144);
    expect(notices).toEqual([expect.stringContaining("first 6144")]);
  });

  it("has a model choose a tool by name when its context has no room for their schemas", async () => {
    const choice = JSON.stringify({ tool: "remember", text: "I like tea" });
    const { app, say, requests } = chatWith([choice, "Noted."], { contextTokens: 2048 });
    expect(await say("I like tea")).toBe("Noted.");
    expect(await app.listFacts()).toMatchObject([{ text: "I like tea" }]);
    expect(requests.filter(({ tools }) => tools)).toEqual([]);
  });

  it("sends no earlier turns to an agent that includes no contents", async () => {
    const { say, requests } = chatWith(["One.", "Two."], {
      agent: { ...DEFAULT_AGENT, seesEarlierTurns: false },
    });
    await say("First");
    await say("Second");
    expect(requests[1].messages).toMatchObject([{ text: "Second" }]);
  });
});
