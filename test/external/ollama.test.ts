// The smallest real model behind a real Ollama, which must be on the PATH.
import { describe, expect, it } from "vitest";
import { openaiCompatible } from "../../src/integrations/models.ts";
import { startRealOllama } from "../support/real-ollama.ts";
import { sandbox } from "../support/sandbox.ts";

/** Ollama's own default of 4,096 cuts a prompt in the same way, but takes minutes on a CPU. */
const CONTEXT = 256;
const SENTENCES = 80;
const LONG = {
  system: "Reply in JSON.",
  messages: [{ role: "user", text: `${"The sky is blue. ".repeat(SENTENCES)}Name a city.` }],
  schema: { enum: [{ city: "Oslo" }] },
};

describe("a real Ollama", () => {
  it("reads the whole of a prompt that its /v1 cuts short", async () => {
    const variables = { OLLAMA_CONTEXT_LENGTH: String(CONTEXT) };
    const { baseUrl, log } = await startRealOllama(await sandbox(), { variables });
    const ask = (ollama) => openaiCompatible({ model: "tiny", baseUrl, ollama }).generate(LONG);

    const whole = await ask(true);
    expect(JSON.parse(whole.text)).toEqual({ city: "Oslo" });
    expect(whole.usage.inputTokens).toBeGreaterThan(5 * SENTENCES);
    expect(log()).not.toContain("truncating input prompt");

    expect((await ask(false)).usage.inputTokens).toBe(CONTEXT);
    expect(log()).toContain("truncating input prompt");
  });

  it("gives the model's size, and refuses a prompt that its context has no room for", async () => {
    const parameters = { num_ctx: CONTEXT };
    const { baseUrl } = await startRealOllama(await sandbox(), { parameters });
    const model = openaiCompatible({ model: "tiny", baseUrl, ollama: true });
    expect(await model.describe()).toEqual({
      billions: expect.closeTo(0.135, 2),
      contextTokens: CONTEXT,
    });
    await expect(model.generate(LONG)).rejects.toThrow(`context of ${CONTEXT} tokens`);
  });

  it("chats with a model that has no tools, and names one that must be pulled", async () => {
    const box = await sandbox();
    const { env } = await startRealOllama(box);
    const chat = (model) => box.run(["chat", "Hello!", "--model", model, "--json"], { env });

    const { code, stdout, stderr } = await chat("ollama:tiny");
    expect(code, stderr).toBe(0);
    expect(JSON.parse(stdout)).toMatchObject({ model: "tiny", reply: expect.stringMatching(/\w/) });
    expect(await chat("ollama:absent")).toMatchObject({
      code: 5,
      stderr: expect.stringContaining("ollama pull absent"),
    });
  });
});
