// The Python package as a user meets it: installed by pip, and run as the docs say.
// TEST_PYTHON is an interpreter that has google-adk. The service's own tests are in python/tests.
import { chmodSync, cpSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { expect, it } from "vitest";
import { createMemoryService } from "../../src/integrations/adk/service.ts";
import { exampleIn } from "../support/docs.ts";
import { CLI, sandbox, start } from "../support/sandbox.ts";

const PYTHON = process.env.TEST_PYTHON;

/** A sandbox with task-helper on the PATH, and the package installed from a folder or from git. */
async function installed(source) {
  const box = await sandbox();
  const [clone, site] = [join(box.home, "clone"), join(box.home, "site")];
  cpSync("python", join(clone, "python"), { recursive: true });
  const commit =
    "git init -q && git add . && git -c user.name=test -c user.email=test@example.com commit -qm test";
  await start("sh", ["-c", commit], { cwd: clone, env: box.env });
  const from = source === "git" ? `git+file://${clone}#subdirectory=python` : join(clone, "python");
  const pip = await start(PYTHON, ["-m", "pip", "install", "--no-deps", "--target", site, from], {
    env: process.env,
  });
  expect(pip.code, pip.stderr).toBe(0);

  const program = box.write(
    "../bin/task-helper",
    `#!/bin/sh\nexec "${process.execPath}" "${CLI}" "$@"\n`,
  );
  chmodSync(program, 0o755);
  Object.assign(box.env, { PATH: dirname(program) + delimiter + box.env.PATH, PYTHONPATH: site });
  return box;
}

const lastRequest = ({ gemini }) => JSON.stringify(gemini.generations.at(-1).body.contents);

it("runs the documented agent, whose memory the command line and TypeScript find", async () => {
  const box = await installed("folder");
  box.write("agent.py", exampleIn("python", "python"));
  box.gemini.queue("Noted.", "It is yellow.");
  for (const message of ["My kayak is yellow", "What colour is my kayak?"]) {
    const { code, stderr } = await start(PYTHON, ["agent.py", message], box);
    expect(code, stderr).toBe(0);
  }
  expect(lastRequest(box)).toMatch(/PAST_CONVERSATIONS.*user: My kayak is yellow/);

  const text = "My kayak is yellow";
  expect(await box.json("recall", "kayak", "--user", "ann")).toContainEqual(
    expect.objectContaining({ text }),
  );
  const scope = { appName: "task-helper", userId: "ann" };
  const { memories } = await createMemoryService(box).searchMemory({ ...scope, query: "kayak" });
  expect(memories.map(({ content }) => content.parts[0].text)).toContain(text);
});

it("serves adk web from the documented services.yaml", async () => {
  const box = await installed("git");
  box.write("services.yaml", exampleIn("python", "yaml"));
  box.write("demo/agent.py", exampleIn("python", "python"));
  const flags = [
    "--host",
    "127.0.0.1",
    "--port",
    "0",
    "--no-reload",
    "--memory_service_uri",
    "taskhelper://./kept",
  ];
  const web = start(PYTHON, ["-m", "google.adk.cli", "web", ...flags], box);
  const address = () => /running on (http:\/\/127\.0\.0\.1:\d+)/.exec(web.seen.stderr)?.[1];
  await expect.poll(() => address() ?? web.seen.stderr, { timeout: 60_000 }).toMatch(/^http/);

  const post = async (path, body) => {
    const headers = { "content-type": "application/json" };
    const response = await fetch(address() + path, {
      method: "POST",
      headers,
      body: JSON.stringify(body),
    });
    expect(response.status, web.seen.stderr).toBe(200);
    return response.json();
  };
  box.gemini.queue("Noted.", "It is yellow.");
  for (const text of ["My kayak is yellow", "What colour is my kayak?"]) {
    const { id: sessionId } = await post("/apps/demo/users/ann/sessions", {});
    await post("/run", {
      appName: "demo",
      userId: "ann",
      sessionId,
      newMessage: { role: "user", parts: [{ text }] },
    });
  }
  expect(lastRequest(box)).toMatch(/PAST_CONVERSATIONS.*user: My kayak is yellow/);
  const kept = createMemoryService({ dir: join(box.cwd, "kept") });
  const { memories } = await kept.searchMemory({ appName: "demo", userId: "ann", query: "kayak" });
  expect(memories).not.toEqual([]);
});
