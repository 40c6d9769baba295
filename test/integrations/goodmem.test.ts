import { rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { exampleIn, linkPackages } from "../support/docs.ts";
import { GOODMEM_KEY, startGoodMem } from "../support/goodmem.ts";
import { closedAfterTest, sandbox, start } from "../support/sandbox.ts";

async function twoMachines() {
  const server = closedAfterTest(await startGoodMem());
  const machines = await Promise.all([sandbox(), sandbox()]);
  for (const { env } of machines) {
    Object.assign(env, {
      GOODMEM_BASE_URL: server.url,
      GOODMEM_API_KEY: GOODMEM_KEY,
      TASK_HELPER_EMBEDDER: "none",
    });
  }
  return {
    server,
    laptop: machines[0],
    desktop: machines[1],
    held: () => [...server.texts.values()].toSorted((a, b) => a.localeCompare(b)),
  };
}

describe("GoodMem", () => {
  it("lets a second machine's plan use what the first was told, in one space", async () => {
    const { server, laptop, desktop } = await twoMachines();
    await laptop.th("remember", "Bad left knee");
    await laptop.th("chat", "I ran a marathon in Oslo");
    await laptop.th("chat", "I collect stamps");
    expect((await desktop.th("Run a marathon")).stderr).toBe("");
    expect(desktop.prompt()).toMatch(/marathon in Oslo[^]*Bad left knee/);
    expect(desktop.prompt()).not.toContain("stamps");
    expect((await laptop.json("recall", "shoes"))[0]).toMatchObject({
      kind: "plan",
      id: expect.stringMatching(/^r/),
    });
    expect(server.spaces.filter(({ name }) => name === "task-helper")).toHaveLength(1);
  });

  it("only warns in an outage, and later sends what it missed, forgetting too", async () => {
    const { server, laptop, held } = await twoMachines();
    await laptop.th("remember", "Secret");
    server.isDown = true;
    const planned = await laptop.th("Run");
    expect([planned.code, planned.stderr.match(/GoodMem/g).length]).toEqual([0, 1]);
    await laptop.th("forget", "f1");
    expect(held()).toEqual(["Secret"]);
    server.isDown = false;
    await laptop.th("recall", "anything");
    expect(held()).toEqual([expect.stringMatching(/^Run\n/)]);
    await laptop.th("delete", "1", "--yes");
    expect(held()).toEqual([]);
  });

  it("stores nothing twice, and finds a write that is not indexed yet", async () => {
    const { server, laptop, held } = await twoMachines();
    server.indexesAtOnce = false;
    await laptop.th("remember", "Tea");
    rmSync(join(laptop.dir, "sent_to_server.json"));
    const { stdout, stderr } = await laptop.th("recall", "tea");
    expect([stdout, stderr, held()]).toEqual([expect.stringContaining("f1"), "", ["Tea"]]);
  });

  it("keeps users apart even if the server ignores the filter, and forgets across machines", async () => {
    const { server, laptop, desktop, held } = await twoMachines();
    server.ignoresFilter = true;
    for (const text of ["Tea", "Jam", "Oats"]) await laptop.th("remember", text, "--user", "ann");
    await laptop.th("remember", "Tea too", "--user", "bo");
    const found = await desktop.json("recall", "tea", "--user", "ann");
    expect(found.map(({ text }) => text)).toEqual(["Tea", "Jam", "Oats"]);
    expect((await desktop.th("forget", found[0].id, "--user", "bo")).code).toBe(3);
    await desktop.th("forget", found[1].id, "--user", "ann");
    expect(held()).toEqual(["Oats", "Tea", "Tea too"]);
    desktop.env.TEST_NOW = "2027-01-05T09:00:00Z";
    await desktop.th("forget", "--all", "--yes", "--user", "ann");
    expect(held()).toEqual(["Tea too"]);
  });

  it("reports a failure that arrives as HTTP 200, and sends nothing in a dry run", async () => {
    const { server, laptop } = await twoMachines();
    await laptop.th("Run", "--dry-run");
    expect(server.requests).toEqual([]);
    server.searchFault = "EMBEDDER_FAILED";
    expect(await laptop.th("recall", "tea")).toMatchObject({
      code: 0,
      stderr: expect.stringContaining("EMBEDDER_FAILED"),
    });
  });

  it("keeps the results that come with a status that is not fatal", async () => {
    const { server, laptop, desktop } = await twoMachines();
    await laptop.th("remember", "Tea");
    server.partialFault = "CHUNK_NOT_FOUND";
    const { stdout, stderr } = await desktop.th("recall", "tea");
    expect(stdout).toContain("Tea");
    expect(stderr).toContain("may be incomplete (CHUNK_NOT_FOUND)");
  });

  it("runs the documented example", async () => {
    const { laptop } = await twoMachines();
    linkPackages(laptop);
    laptop.write("example.js", exampleIn("goodmem", "js"));
    expect((await start(process.execPath, ["example.js"], laptop)).stdout).toContain(
      "I work nights",
    );
  });
});
