import { describe, expect, it } from "vitest";
import { DEFAULT_AGENT } from "../../src/agent/agent.ts";
import { chat } from "../../src/agent/chat.ts";
import { openApp } from "../../src/app/task-helper.ts";
import { TaskHelperError } from "../../src/errors.ts";
import { withPromptedTools } from "../../src/model/prompted-tools.ts";
import { temporaryFolder } from "../support/sandbox.ts";
import { scriptedModel } from "../support/scripted-model.ts";

async function talk(turns, summariser) {
  const model = scriptedModel(...Array(turns).fill("An answer. ".repeat(20)));
  const app = openApp({ dir: temporaryFolder(), model: async () => model });
  const notices = [];
  const onProgress = ({ message }) => message && notices.push(message);
  for (let turn = 1; turn <= turns; turn++) {
    await chat(app, `Message m${turn}x`, {
      session: "s",
      agent: DEFAULT_AGENT,
      summariser: async () => summariser,
      onProgress,
    });
  }
  return {
    app,
    notices,
    requests: model.requests,
    sizes: model.requests.map((request) => JSON.stringify(request).length),
  };
}

const numbersIn = (request) =>
  JSON.stringify(request.messages.map(({ text }) => text))
    .match(/(?<=Message m)\d+/g)
    .map(Number);

describe("a long conversation", () => {
  it("is summarised every 20 turns with an overlap of 5, and stays bounded and searchable", async () => {
    const summariser = scriptedModel(...Array.from({ length: 4 }, (_, at) => `Summary ${at + 1}`));
    const { app, requests, sizes } = await talk(80, summariser);
    const spans = summariser.requests.map(numbersIn).map((numbers) => [numbers[0], numbers.at(-1)]);
    expect([spans.length, ...spans.slice(0, 3)]).toEqual([4, [1, 20], [16, 40], [36, 60]]);
    expect(summariser.requests[1].messages[0].text).toContain("Summary 1");
    expect([numbersIn(requests[20]), requests[20].messages.at(-1).context]).toEqual([
      [16, 17, 18, 19, 20, 21],
      expect.stringContaining("Summary 1"),
    ]);
    expect(Math.max(...sizes)).toBeLessThan(Math.max(...sizes.slice(0, 40)) * 1.05);
    expect((await app.recall("m3x", {}))[0].text).toBe("Message m3x");
  });

  it("loses nothing, and still stays bounded, while summaries fail", async () => {
    const failing = {
      name: "down",
      generate: () => Promise.reject(new TaskHelperError("model", "It is down.", "Wait.")),
    };
    const { app, requests, notices } = await talk(40, failing);
    expect(notices[0]).toContain("are all kept. It is down.");
    expect(numbersIn(requests.at(-1))).toHaveLength(26);
    expect((await app.recall("m1x", {}))[0].text).toBe("Message m1x");
  });
});

it("lets a small model save nothing that the user did not say", async () => {
  const small = scriptedModel(
    { tool: "remember", key: "name", text: "John" },
    "Hello.",
    { tool: "none" },
    "No idea.",
  );
  const app = openApp({
    dir: temporaryFolder(),
    model: async () => withPromptedTools(small),
  });
  for (const text of ["Guess my name", "What is my name?"])
    await chat(app, text, { session: "s", agent: DEFAULT_AGENT });
  expect(await app.listFacts()).toEqual([]);
  expect(JSON.stringify(small.requests[2].schema)).not.toContain("remember");
});

it.each([
  ["Undo that", { tool: "undo" }, 1],
  ["Good morning", { tool: "undo" }, 0],
  ["Move 3.2 to Friday", { tool: "move", step: "3.2", to: "Friday" }, 1],
  ["Move it to Friday", { tool: "move", step: "3.2", to: "Friday" }, 0],
  ["Move my vet visit to Friday", { tool: "move", step: "the vet", to: "Friday" }, 1],
  ["Move the vet to Friday", { tool: "move", step: "dentist", to: "Friday" }, 0],
  ["Wipe it all", { tool: "wipe" }, 0],
])("after %j lets a small model's %j make %i calls", async (text, choice, count) => {
  const example = { said: "", args: {} };
  const tools = ["undo", "move"].map((name) => ({
    name,
    description: "Does it.",
    effect: "overwrites",
    example,
  }));
  const model = withPromptedTools(scriptedModel(choice, "Fine."));
  const { calls = [] } = await model.generate({ messages: [{ role: "user", text }], tools });
  expect(calls).toHaveLength(count);
});

it("lets a small model choose a tool under a grammar, then answer with its result", async () => {
  const small = scriptedModel({ tool: "remember", key: "name", text: "Ada" }, "Hello, Ada.");
  const app = openApp({
    dir: temporaryFolder(),
    model: async () => withPromptedTools(small),
  });
  await chat(app, "My name is Ada", { session: "s", agent: DEFAULT_AGENT });
  expect(await app.listFacts()).toMatchObject([{ key: "name", text: "Ada" }]);
  expect(small.requests[1].messages).toMatchObject([
    { text: "My name is Ada", context: expect.stringContaining('"status":"success"') },
  ]);
});
