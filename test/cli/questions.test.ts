import { describe, expect, it } from "vitest";
import { linkPackages } from "../support/docs.ts";
import { hasPty, inTerminal } from "../support/pty.ts";
import { OUTLINE, PLAN } from "../support/replies.ts";
import { sandbox } from "../support/sandbox.ts";

const questions = [
  { question: "Where do you live?", topic: "Home town" },
  { question: "How many guests?", topic: null },
  { question: "What is the \u001b[2Jbudget?", topic: null },
  { question: "And a fourth?", topic: null },
];

async function withQuestions() {
  const box = await sandbox();
  box.env.TASK_HELPER_EMBEDDER = "none";
  box.gemini.queue({ ...OUTLINE, questions }, PLAN);
  const schema = () => box.gemini.generations[0].body.generationConfig.responseJsonSchema;
  return { ...box, mayAsk: () => "questions" in schema().properties };
}

describe("a large model's questions", () => {
  it.runIf(hasPty)(
    "are put to a terminal, three at most, and a lasting answer is offered as a fact",
    async () => {
      const box = await withQuestions();
      const running = inTerminal(box, ["Plan our wedding"]);
      for (const [prompt, typed] of [
        ["Where do you live?", "Leeds"],
        ['Remember "Home town: Leeds"?', "y"],
        ["How many guests?", ""],
        ["What is the budget?", "5000"],
      ]) {
        await expect.poll(() => running.seen.stdout, { timeout: 20_000 }).toContain(prompt);
        running.type(`${typed}\r`);
      }
      const { code, stdout } = await running;
      expect([code, box.mayAsk(), box.gemini.generations.length]).toEqual([0, true, 2]);
      expect(stdout).not.toContain("fourth");
      expect(box.prompt()).toMatch(/- Where do you live\? Leeds\n- What is the budget\? 5000$/);
      expect(await box.json("recall")).toMatchObject([{ text: "Home town: Leeds" }]);
    },
  );

  it.runIf(hasPty).each(["--yes", "--json"])("are not asked with %s", async (flag) => {
    const box = await withQuestions();
    expect((await inTerminal(box, ["Plan our wedding", flag])).code).toBe(0);
    expect(box.mayAsk()).toBe(false);
  });

  it.runIf(hasPty)("are not asked in simple mode", async () => {
    const box = await sandbox();
    box.gemini.queue({ ...PLAN, questions });
    const { code, stdout } = await inTerminal(box, ["Plan our wedding", "--mode", "simple"]);
    expect([code, box.gemini.generations.length]).toEqual([0, 1]);
    expect(stdout).not.toContain("Where do you live?");
  });

  it.runIf(hasPty)("are not asked by the library, even in a terminal", async () => {
    const box = await withQuestions();
    linkPackages(box);
    box.write(
      "wedding.mjs",
      `import { createTaskHelper, gemini } from "task-helper-agent";
      const { GEMINI_API_KEY: apiKey, GOOGLE_GEMINI_BASE_URL: baseUrl } = process.env;
      const model = gemini({ apiKey, baseUrl });
      await createTaskHelper({ dir: "data", model }).plan("Plan our wedding", { mode: "reasoned" });`,
    );
    expect((await inTerminal({ ...box, program: "wedding.mjs" }, [])).code).toBe(0);
    expect([box.mayAsk(), box.gemini.generations.length]).toEqual([false, 2]);
  });

  it("are not asked of a script, which is told what was assumed", async () => {
    const box = await withQuestions();
    expect((await box.th("Plan our wedding")).stdout).toContain("You can walk");
    expect([box.mayAsk(), box.gemini.generations.length]).toEqual([false, 2]);
  });
});
