// The smallest real model, inside the process and behind a real Ollama, which must be on the PATH.
import { describe, expect, it } from "vitest";
import { openaiCompatible } from "../../src/integrations/models.ts";
import { textEntry } from "../support/entries.ts";
import { CACHE, ONLINE, SMALLEST, SMALLEST_FILE } from "../support/real-models.ts";
import { sandbox, start } from "../support/sandbox.ts";
import { serve } from "../support/server.ts";

const PLAN = ["Clean the kitchen", "--model", `local:${SMALLEST}`, "--json"];

async function startOllama({ env: base, write }) {
  const probe = await serve(() => {});
  probe.close();
  const env = { ...base, OLLAMA_HOST: new URL(probe.url).host, OLLAMA_NO_CLOUD: "1" };
  const server = start("ollama", ["serve"], { env });
  await expect.poll(() => server.seen.stderr).toContain("Listening on");
  const file = write(
    "Modelfile",
    `FROM ${SMALLEST_FILE}\nPARAMETER num_predict 400\nPARAMETER seed 1\n`,
  );
  expect((await start("ollama", ["create", "tiny", "-f", file], { env })).code).toBe(0);
  return { env, url: probe.url, stop: () => (server.child.kill(), server) };
}

describe("a real model", () => {
  it("plans inside the process, and again with no network", async () => {
    const { run, gemini } = await sandbox();
    const first = await run(PLAN, { env: ONLINE });
    expect(first.code, first.stderr).toBe(0);
    const plan = JSON.parse(first.stdout);
    expect(plan).toMatchObject({ model: "SmolLM2-135M-Instruct-Q8_0", usage: { requests: 2 } });
    expect(plan.plan).toMatch(/kitchen[^]*(clean|wash|wipe)/i);

    const offline = await run([...PLAN, "--mode", "simple"], { env: { TASK_HELPER_CACHE: CACHE } });
    expect([offline.code, gemini.requests]).toEqual([0, []]);
  });

  it("finds a plan by meaning, and leaves out an unrelated one", async () => {
    const { run, seed } = await sandbox();
    seed(
      ["Train for a 10k", "Renew my passport", "Paint the hall"].map((goal, at) =>
        textEntry(at, { goal }),
      ),
    );
    const { stdout, stderr } = await run(["recall", "get fitter", "--local", "--json"], {
      env: ONLINE,
    });
    expect(JSON.parse(stdout), stderr).toMatchObject([{ id: "1" }]);
    const planned = await run(["Get fitter", "--local", "--dry-run"], { env: ONLINE });
    expect(planned.stdout.match(/Train for a 10k|passport|Paint/g)).toEqual(["Train for a 10k"]);
  });

  it("answers through Ollama, in the shape asked for", async () => {
    const box = await sandbox();
    const ollama = await startOllama(box);
    const schema = { type: "object", properties: { city: { enum: ["Oslo"] } }, required: ["city"] };
    const reply = await openaiCompatible({ model: "tiny", baseUrl: `${ollama.url}/v1` }).generate({
      system: "Reply in JSON.",
      messages: [{ role: "user", text: "Name a city." }],
      schema,
    });
    expect(JSON.parse(reply.text)).toEqual({ city: "Oslo" });
    expect(reply.usage.outputTokens).toBeGreaterThan(0);

    // So small a model may not manage a plan, but the run must end in one or in a refusal of it.
    const planned = await box.run(["Clean the kitchen", "--model", "ollama:tiny"], ollama);
    expect(planned.stdout + planned.stderr).toMatch(/^Plan 1|no usable plan|output limit/);
    expect(box.history()).toHaveLength(planned.code === 0 ? 1 : 0);
    const missing = await box.run(["Run", "--model", "ollama:absent"], ollama);
    expect([missing.code, missing.stderr]).toEqual([
      5,
      expect.stringContaining("ollama pull absent"),
    ]);
    await ollama.stop();
  });
});
