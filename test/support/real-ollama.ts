import { existsSync } from "node:fs";
import { expect, onTestFinished } from "vitest";
import { ONLINE, SMALLEST, SMALLEST_FILE } from "./real-models.ts";
import { start } from "./sandbox.ts";
import { serve } from "./server.ts";

/**
 * A real Ollama from the PATH, on a loopback port, with the smallest model under the name `tiny`.
 * `parameters` go into its Modelfile, and `variables` to the server. It ends with the test.
 */
export async function startRealOllama(box, { parameters = {}, variables = {} } = {}) {
  if (!existsSync(SMALLEST_FILE)) {
    const env = { ...ONLINE, TASK_HELPER_EMBEDDER: "none" };
    await box.run(["chat", "Hello", "--model", `local:${SMALLEST}`], { env });
  }
  const probe = await serve(() => {});
  probe.close();
  const env = { ...box.env, OLLAMA_HOST: new URL(probe.url).host, OLLAMA_NO_CLOUD: "1" };
  const server = start("ollama", ["serve"], { env: { ...env, ...variables } });
  // Killed outright, it would leave the model's own process running.
  onTestFinished(async () => {
    server.child.kill();
    await server;
  });
  await expect.poll(() => server.seen.stderr).toContain("Listening on");

  const lines = Object.entries({ seed: 1, num_thread: 1, ...parameters }).map(
    ([name, value]) => `PARAMETER ${name} ${value}`,
  );
  const file = box.write("Modelfile", [`FROM ${SMALLEST_FILE}`, ...lines].join("\n"));
  const created = await start("ollama", ["create", "tiny", "-f", file], { env });
  expect(created.code, created.stderr).toBe(0);
  return { env, baseUrl: `${probe.url}/v1`, log: () => server.seen.stderr };
}
