import { describe, expect, it } from "vitest";
import { createTaskHelper, gemini as geminiModel } from "../../src/index.ts";
import { entry } from "../support/entries.ts";
import { KEY, streamed } from "../support/gemini.ts";
import { hasPty, inTerminal } from "../support/pty.ts";
import { planOf, step } from "../support/replies.ts";
import { filesIn, sandbox } from "../support/sandbox.ts";

/** Shaped like a Google key, and in no setting. */
const OTHER_KEY = `AIza${"Sy0x_".repeat(7)}`;

const sentBy = (gemini) => JSON.stringify(gemini.requests.map(({ body }) => body));

describe.each([
  ["the key in use", KEY],
  ["another key", OTHER_KEY],
])("%s reaches no output, file or prompt", (_, key) => {
  it.each([
    ["a goal", [`Rotate ${key} today`, "--mode", "simple"], 0],
    ["a step's title", ["edit", "1.1", "--title", `Rotate ${key}`], 0],
    ["a fact", ["remember", `My key is ${key}`], 0],
    ["a chat message", ["chat", `Is ${key} valid?`], 0],
    ["a session's name", ["chat", "Hello", "--session", key], 0],
    ["an unknown flag", ["today", `--api-key=${key}`], 2],
    ["a stray argument", ["Run a mile", key], 2],
    ["a plan's id", ["show", key], 2],
  ])("from %s", async (_place, args, code) => {
    const { run, seed, home, gemini } = await sandbox();
    seed([entry(1, [{}])]);
    const result = await run([...args, "--verbose"]);
    expect(result.code, result.stderr).toBe(code);
    expect(JSON.stringify([result, filesIn(home)]) + sentBy(gemini)).not.toContain(key);
  });

  it("from a model's plan or reply", async () => {
    const { th, home, gemini, history } = await sandbox();
    gemini.queue(
      planOf([step(1, { title: `Revoke ${key}` })]),
      `${"word ".repeat(10)}${key} it is.`,
    );
    const results = [await th("Run", "--mode", "simple"), await th("chat", "Hello")];
    expect(history()[0].steps[0].title).toBe("Revoke [key]");
    expect(results[1].stdout).toContain("[key] it is.");
    expect(JSON.stringify([results, filesIn(home)])).not.toContain(key.slice(0, 10));
  });

  it.runIf(hasPty)("from a reply that streams it in two pieces", async () => {
    const box = await sandbox();
    box.gemini.queue(streamed(`${"word ".repeat(10)}${key} it is`, { pauseMs: 20 }));
    const { stdout } = await inTerminal(box, ["chat", "Hello"]);
    expect(stdout).toContain("[key]");
    expect(stdout).not.toContain(key.slice(0, 10));
  });

  it("from the library", async () => {
    const { dir, gemini } = await sandbox();
    const model = geminiModel({ apiKey: KEY, baseUrl: gemini.url });
    const fact = await createTaskHelper({ dir, model }).remember(`My key is ${key}`);
    expect(fact.text).toBe("My key is [key]");
    expect(JSON.stringify(filesIn(dir))).not.toContain(key);
  });
});

describe("another project's .env in the current folder", () => {
  it.each([
    ["binary", Buffer.from([0, 255, 254, 0, 1, 2, 0, 0, 128])],
    ["too large to read", "#".repeat(3e6)],
  ])("is no obstacle when %s", async (_, content) => {
    const { th, write } = await sandbox();
    write(".env", content);
    expect(await th("remember", "Bad knee")).toMatchObject({ code: 0, stderr: "" });
  });
});
