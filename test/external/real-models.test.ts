// The smallest real model, inside the process.
import { describe, expect, it } from "vitest";
import { textEntry } from "../support/entries.ts";
import { ONLINE, SMALLEST } from "../support/real-models.ts";
import { sandbox } from "../support/sandbox.ts";

const PLAN = ["Clean the kitchen", "--model", `local:${SMALLEST}`, "--json"];

describe("a real model", () => {
  it("plans inside the process, and again with no network", async () => {
    const { run, gemini, home } = await sandbox();
    // An empty cache, since it is the first use that must fetch all that later ones need.
    const cache = { TASK_HELPER_CACHE: `${home}/cache` };
    const first = await run(PLAN, { env: { ...ONLINE, ...cache } });
    expect(first.code, first.stderr).toBe(0);
    const plan = JSON.parse(first.stdout);
    expect(plan).toMatchObject({ model: "SmolLM2-135M-Instruct-Q8_0" });
    expect(plan.usage.requests).toBeGreaterThan(3);
    // The grammar gives every line a bold title, a time and a sentence.
    expect(plan.steps.filter(({ detail }) => !detail)).toEqual([]);
    expect(plan.plan).toMatch(/kitchen[^]*(clean|wash|wipe)/i);

    const offline = await run([...PLAN, "--mode", "simple"], { env: cache });
    expect([offline.code, gemini.requests]).toEqual([0, []]);
  });

  it("finds a plan by meaning, and leaves out an unrelated one", async () => {
    const { run, seed, write } = await sandbox();
    seed(
      ["Train for a 10k", "Renew my passport", "Paint the hall"].map((goal, at) =>
        textEntry(at, { goal }),
      ),
    );
    const { stdout, stderr } = await run(["recall", "get fitter", "--local", "--json"], {
      env: ONLINE,
    });
    expect(JSON.parse(stdout), stderr).toMatchObject([{ id: "1" }]);
    // Only a large model is shown earlier plans. A dry run goes by its name, and does not load it.
    const large = `local:${write("large-14B.gguf", "")}`;
    const planned = await run(["Get fitter", "--model", large, "--dry-run"], { env: ONLINE });
    expect(planned.stdout.match(/Train for a 10k|passport|Paint/g)).toEqual(["Train for a 10k"]);
  });
});
