import { describe, expect, it } from "vitest";
import { createTaskHelper } from "../../src/index.ts";
import { prepareModel } from "../../src/model/prepare.ts";
import { planOf, step } from "../support/replies.ts";
import { temporaryFolder } from "../support/sandbox.ts";
import { scriptedModel } from "../support/scripted-model.ts";

/** Streams a reply one character at a time, through a prepared model. */
async function hear(text) {
  const model = await prepareModel({
    name: "m",
    async generate(_, { onText }) {
      for (let end = 1; end <= text.length; end++) onText(text.slice(0, end));
      return { text };
    },
  });
  const streamed = [];
  const reply = await model.generate({}, { onText: (soFar) => streamed.push(soFar) });
  return { answer: reply.text, streamed };
}

describe("a model's thinking", () => {
  it("is not taken for the plan, though it holds one", async () => {
    const planWith = (title) => JSON.stringify(planOf([step(1, { title })]));
    const model = scriptedModel(
      `Draft: ${planWith("Sand it")} no, better. </think> ${planWith("Oil it")}`,
    );
    const helper = createTaskHelper({ dir: temporaryFolder(), model });
    const plan = await helper.plan("Mend the door", { mode: "simple" });
    expect(plan.steps).toMatchObject([{ title: "Oil it" }]);
  });

  it.each([
    ["<think>musing</think>Start here.", "Start here."],
    ['\n<think>\nmusing, "quoted"</think>\n\nStart here.', "Start here."],
    ["<THINKING>musing</THINKING> Start here.", "Start here."],
    ["[THINK]musing[/THINK]Start here.", "Start here."],
    ["<think>musing <think> more</think>Start <thought>musing</thought>here.", "Start here."],
    ["Start here.\n<think>musing, never closed", "Start here.\n"],
    ["<think>only musing", ""],
  ])("is in neither the stream nor the reply of %j", async (text, expected) => {
    const { answer, streamed } = await hear(text);
    expect(answer).toBe(expected);
    for (const soFar of streamed) expect(expected).toContain(soFar.trim());
  });

  it("is taken back when its closing tag comes with no opening one", async () => {
    const { answer, streamed } = await hear(
      'Draft: {"plan":"A"} no, better. </think> {"plan":"B"}',
    );
    expect(answer).toBe('{"plan":"B"}');
    expect(streamed.at(-1)).toBe(answer);
  });

  it.each([
    "Models write `<think>` first and `</think>` last.",
    "The <think> tag opens it.",
    '{"title":"Strip the </think> tag"}',
    "Keep 1 < 2, [links] and a last <",
  ])("is not seen in %j", async (text) => {
    expect((await hear(text)).answer).toBe(text);
    expect((await hear(`<think>musing</think>${text}`)).answer).toBe(text);
  });
});

describe("a model's size", () => {
  it.each([
    [{ billions: 4, contextTokens: 32_768 }, undefined, true],
    [{ billions: 8, contextTokens: 32_768 }, undefined, false],
    [{ billions: 70, contextTokens: 4096 }, undefined, true],
    [{}, undefined, false],
    [{}, true, true],
    [{ billions: 1 }, false, false],
  ])("%j with compact %s gives compact %s", async (size, compact, expected) => {
    const model = await prepareModel({ name: "m", compact, describe: async () => size });
    expect(model.compact).toBe(expected);
  });
});
