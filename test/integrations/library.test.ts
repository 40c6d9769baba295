import { resolve } from "node:path";
import { describe, expect, it } from "vitest";
import * as library from "../../src/index.ts";
import { exampleIn, linkPackages } from "../support/docs.ts";
import { PLAN } from "../support/replies.ts";
import { sandbox, start, temporaryFolder } from "../support/sandbox.ts";
import { scriptedModel } from "../support/scripted-model.ts";

describe("the library", () => {
  it("exports these names, and no others", () => {
    expect(Object.keys(library).toSorted()).toEqual([
      "TaskHelperError",
      "createTaskHelper",
      "gemini",
      "goodmem",
      "local",
      "openaiCompatible",
    ]);
  });

  it("has a method for every command but the servers and chat, and no other", async () => {
    const help = (await (await sandbox()).th("--help")).stdout;
    const commands = help.slice(help.indexOf("Plans:")).match(/(?<=^ {2})[a-z-]+/gm);
    const without = ["mcp", "memory-service", "chat", "help"];
    expect(Object.keys(library.createTaskHelper({ dir: "unused" })).toSorted()).toEqual(
      commands.filter((name) => !without.includes(name)).toSorted(),
    );
  });

  it("type-checks and runs the documented example in another project", async () => {
    const box = await sandbox();
    linkPackages(box);
    box.write("example.ts", exampleIn("library", "ts"));
    const flags = ["--strict", "--module", "nodenext", "--types", "node", "example.ts"];
    const checked = await start(
      process.execPath,
      [resolve("node_modules/typescript/bin/tsc"), ...flags],
      box,
    );
    expect(checked).toMatchObject({ code: 0, stdout: "" });
    const { stdout, stderr } = await start(process.execPath, ["example.js"], box);
    expect(stdout).toContain("Buy running shoes");
    expect(stderr).toBe("");
    expect(box.prompt()).toContain("knee");
  });

  it("reads no setting and prints nothing when it is imported", async () => {
    const box = await sandbox();
    linkPackages(box);
    const script = `const read = [];
      const callers = () => new Error().stack.split("\\n").filter((line) => /^ +at /.test(line));
      // The nearest caller outside this script, if any, is who asked.
      const byNodeItself = () => callers().find((line) => !line.includes("[eval"))?.includes("node:");
      process.env = new Proxy(process.env, {
        get: (env, name) => (byNodeItself() || read.push(name), env[name]),
      });
      await import("task-helper-agent");
      await import("data:text/javascript,process.env.SEEN_BY_THE_PROXY");
      console.log(read.join());`;
    expect(await start(process.execPath, ["--input-type=module", "-e", script], box)).toEqual({
      code: 0,
      stdout: "SEEN_BY_THE_PROXY\n",
      stderr: "",
    });
  });

  it("works with any model, keeps calls made at once, and rejects with its own error", async () => {
    const dir = temporaryFolder();
    const helper = library.createTaskHelper({
      dir,
      model: scriptedModel(PLAN, PLAN, {
        steps: [PLAN.steps[1], { ...PLAN.steps[2], minutes: 5 }],
      }),
    });
    await Promise.all([
      helper.plan("A", { mode: "simple" }),
      helper.plan("B", { mode: "simple" }),
      helper.remember("Tea"),
    ]);
    expect((await helper.done("1.1")).unblocked).toMatchObject([{ ref: "1.2" }]);
    expect((await helper.revise(1)).steps).toMatchObject([{}, {}, { minutes: 5 }]);
    expect(await helper.history()).toHaveLength(2);
    expect((await helper.show()).id).toBe(2);
    expect((await helper.revise(1, { undo: true })).steps[2].minutes).toBe(80);
    expect((await helper.forget("f1")).removed).toMatchObject([{ text: "Tea" }]);
    await expect(helper.show(9)).rejects.toBeInstanceOf(library.TaskHelperError);
    await expect(library.createTaskHelper({ dir }).plan("C")).rejects.toMatchObject({
      code: "settings",
    });
  });

  it("lists the latest facts, up to a limit", async () => {
    const helper = library.createTaskHelper({ dir: temporaryFolder() });
    for (const fact of ["I live in Leeds", "I cycle to work"]) await helper.remember(fact);
    expect(await helper.recall()).toHaveLength(2);
    expect(await helper.recall(undefined, { limit: 1 })).toMatchObject([
      { text: "I cycle to work" },
    ]);
  });

  it("follows and changes plans with no model", async () => {
    const helper = library.createTaskHelper({ dir: temporaryFolder() });
    expect((await helper.free("daily=3h")).minutes.sun).toBe(180);
    expect((await helper.away("tomorrow")).away).toHaveLength(1);
    expect((await helper.away(undefined, { undo: true })).away).toEqual([]);
    await helper.import("1. Sand (1h)\n2. Oil\n3. Buff", { title: "Door" });
    expect((await helper.add("Wax", { after: "1.3" })).change.ref).toBe("1.4");
    expect((await helper.edit("1.4", { minutes: "1h" })).steps[3].minutes).toBe(60);
    expect((await helper.edit(1, { title: "Oak door" })).goal).toBe("Oak door");
    expect((await helper.move("1.4", "in 3 days")).steps[3]).toHaveProperty("from");
    expect((await helper.done("1.1", { took: 70 })).summary).toBe(
      "Ticked off 1.1 (Sand): took 1h10.",
    );
    expect((await helper.skip("1.2")).steps).toMatchObject([{ status: "skipped" }]);
    expect((await helper.delete("1.3")).summary).toContain("Deleted 1.3");
    expect((await helper.undo()).summary).toContain("Took back: deleted 1.3");
    expect((await helper.week("tomorrow", { weeks: 2 })).days).toHaveLength(14);
    expect((await helper.export(1)).text).toContain("- [ ] Buff");
    expect(await helper.history({ words: "wax" })).toHaveLength(1);
    expect(await helper.archive(1)).toEqual([{ id: 1, goal: "Oak door", archived: true }]);
    expect(await helper.repair()).toEqual([]);
    // Text always names steps, so a slip cannot cost a plan.
    await expect(helper.delete("1")).rejects.toMatchObject({ code: "input" });
    expect(await helper.delete(1)).toEqual([{ id: 1, goal: "Oak door" }]);
  });
});
