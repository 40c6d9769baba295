import * as fs from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { buildSync } from "esbuild";
import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { TaskHelperError } from "../../src/errors.ts";
import { toMarkdown } from "../../src/plan/markdown.ts";
import { problemsOf } from "../../src/plan/problems.ts";
import { appWith } from "../support/app.ts";
import { entry, textEntry } from "../support/entries.ts";
import { filesIn, start, temporaryFolder } from "../support/sandbox.ts";

const content = (plans) => plans.map(({ changes: _c, lastStepId: _l, ...plan }) => plan);
const everything = (dir) => Object.values(filesIn(dir)).join();

async function undoAll(app) {
  for (let count = 0; ; count++) {
    const error = await app.undo({}).then(
      () => undefined,
      (thrown) => thrown,
    );
    if (/nothing to undo/.test(error?.message)) return count;
    if (error) throw error;
  }
}

describe("undo", () => {
  it("takes back changes to plans, free time and days away in turn, and says which", async () => {
    const { app, stored } = appWith([entry(1, [{}]), entry(2, [{}])]);
    await app.tickSteps(["1.1", "2.1"], {});
    await app.freeTime({ week: "mon=1h" }, {});
    await app.setAway("8-14 feb", {});
    await app.importPlan("# Shed\n1. Paint", {});
    await app.setArchived([3], true, {});
    const said = [];
    for (let count = 0; count < 5; count++) said.push((await app.undo({})).summary);
    expect(said).toMatchInlineSnapshot(`
      [
        "Took back: archived plan 3 (Shed).",
        "Took back: added plan 3 (Shed): 1 step.",
        "Took back: away Mon 8 Feb to Sun 14 Feb.",
        "Took back: set free time to mon=1h.",
        "Took back: ticked off 1.1, 2.1.",
      ]
    `);
    expect(content(stored())).toEqual([entry(1, [{}]), entry(2, [{}])]);
    expect((await app.readAgenda({})).isWeekAssumed).toBe(true);
    expect(await undoAll(app)).toBe(0);
  });

  it("never issues an id again", async () => {
    const { app } = appWith([entry(1, [{}])]);
    await app.addStep("One", { plan: 1 });
    await app.addStep("Two", {});
    await undoAll(app);
    expect((await app.addStep("Three", { plan: 1 })).step.id).toBe(3);
    expect((await app.importPlan("1. Four", {})).plan.id).toBe(3);
  });

  it("takes back a revision of a plan that was only text", async () => {
    const text = JSON.stringify({ steps: [{ id: 1, title: "Start", minutes: 30, after: [] }] });
    const generate = async () => ({
      text,
      model: "own",
      usage: { inputTokens: 1, outputTokens: 1 },
    });
    const { app, stored } = appWith([textEntry(1, { id: 1 })], {
      model: async () => ({ name: "own", generate }),
    });
    await app.revisePlan(1, {});
    await app.undoRevision(1, {});
    await app.undo({});
    expect(stored()[0].steps).toHaveLength(1);
    expect((await app.undo({})).summary).toContain("revised plan 1");
    expect(content(stored())).toEqual([textEntry(1, { id: 1 })]);
  });

  it("refuses once the plan has been changed from outside, but not for another plan", async () => {
    const { app, stored, seed, dir } = appWith([entry(1, [{}]), entry(2, [{}])]);
    await app.tickSteps(["1.1"], {});
    const [first, second] = stored();
    seed([{ ...first, mine: 1 }, second]);
    const before = filesIn(dir);
    await expect(app.undo({})).rejects.toThrow(/Plan 1 has been changed/);
    expect(filesIn(dir)["plans_history.json"]).toEqual(before["plans_history.json"]);
    seed([first, { ...second, goal: "Other" }]);
    await app.undo({});
    expect(stored()).toMatchObject([{ steps: [{ status: "open" }] }, { goal: "Other" }]);
  });

  it("keeps nothing of a deleted plan, and stops once to say that deleting is final", async () => {
    const { app, dir } = appWith([entry(1, [{}]), entry(2, [{ title: "Quokka" }])]);
    await app.tickSteps(["1.1", "2.1"], {});
    await app.deletePlans([2], {});
    expect(everything(dir)).not.toMatch(/quokka/i);
    await expect(app.undo({})).rejects.toThrow("deleted plan 2, which is final");
    expect((await app.undo({})).summary).toContain("ticked off 1.1");
    expect(await undoAll(app)).toBe(0);
  });

  it("keeps no word of a forgotten fact, and never jumps over what it lost", async () => {
    const { app, dir } = appWith([entry(1, [{}, {}]), entry(2, [{ title: "Visit Zanzibar" }, {}])]);
    await app.remember("I was born in Zanzibar", { key: "birthplace" });
    await app.remember("My door is always open", { key: "door" });
    await app.tickSteps(["1.1"], {});
    await app.deleteSteps(["2.1"], {});
    await app.tickSteps(["1.2"], {});
    await app.forget({ names: ["birthplace", "door"] }, {});
    expect(everything(dir)).not.toMatch(/zanzibar/i);
    expect((await app.undo({})).summary).toContain("ticked off 1.2");
    expect(await undoAll(app)).toBe(0);
  });

  it("keeps apart the changes to a history outside the data folder", async () => {
    const { app, dir } = appWith([entry(1, [{}])]);
    const other = appWith([], { dir, historyFile: join(temporaryFolder(), "plans.json") }).app;
    await app.tickSteps(["1.1"], {});
    await other.addStep("Elsewhere", {});
    expect((await app.undo({})).summary).toContain("ticked off 1.1");
    expect((await other.undo({})).summary).toBe("Took back: added 1.1 (Elsewhere).");
  });

  it("keeps a bounded journal", async () => {
    const { app, dir } = appWith([entry(1, [{}])]);
    for (let minutes = 1; minutes <= 125; minutes++) await app.editStep("1.1", { minutes });
    const kept = JSON.parse(filesIn(dir)["undo.json"]).length;
    expect(kept).toBeGreaterThanOrEqual(100);
    expect(kept).toBeLessThan(121);
  });

  it("does not let a damaged journal stop a change", async () => {
    const { app, dir, run, notices, stored } = appWith([entry(1, [{}])]);
    fs.writeFileSync(join(dir, "undo.json"), '[{"subject": "pla');
    await app.tickSteps(["1.1"], run);
    expect(stored()[0].steps[0].status).toBe("done");
    expect(notices.join()).toContain("cannot be undone");
  });

  it("restores any plan after random edits, each of which leaves it valid", async () => {
    const ref = fc.integer({ min: 1, max: 6 }).map((id) => `1.${id}`);
    const date = fc.constantFrom("today", "friday", "sat 19:00", "1 feb", "none");
    const fields = fc
      .record(
        {
          title: fc.constantFrom("A", "B"),
          minutes: fc.integer({ min: 1, max: 300 }),
          after: fc.oneof(ref, fc.constant("none")),
          on: date,
          from: date,
          until: date,
          days: fc.constantFrom("mon-fri", "sat", "none"),
          daysBefore: fc.constantFrom(0, 3, "none"),
          every: fc.constantFrom("day", "tue,thu", "3/week", "month", "none"),
        },
        { requiredKeys: [] },
      )
      .chain((all) =>
        fc.subarray(Object.entries(all), { maxLength: Math.min(2, Object.keys(all).length) }),
      )
      .map(Object.fromEntries);
    const tick = fc.constantFrom(
      {},
      { skip: true },
      { undo: true },
      { part: 20 },
      { took: 50, on: "yesterday" },
      { end: true },
    );
    const none = fc.constant({});
    const call = (name, ...args) => fc.tuple(fc.constant(name), ...args);
    const refs = ref.map((each) => [each]);
    const edit = fc.oneof(
      call(
        "addStep",
        fc.constant("New"),
        fields.map((each) => ({ ...each, plan: 1 })),
      ),
      call("editStep", ref, fields),
      call("editStep", ref, fields),
      call("editPlan", fc.constant(1), fc.record({ by: date, from: date })),
      call("moveStep", ref, date, none),
      call("deleteSteps", refs, none),
      call("tickSteps", refs, tick),
      call("setArchived", fc.constant([1]), fc.boolean(), none),
      call("undoRevision", fc.constant(1), none),
      call("undo", none),
    );
    const plan = entry(
      1,
      [{ mine: [1] }, { waitDays: 1 }, { after: [1], repeat: { every: "week" } }, { after: [2] }],
      { extra: null },
    );
    const beforeRevision = {
      plan: "Old",
      steps: entry(1, [{ after: [2] }, { after: [] }, { after: [] }]).steps,
    };
    const original = { ...plan, plan: toMarkdown(plan), beforeRevision };
    let accepted = 0;
    const property = fc.asyncProperty(
      fc.array(edit, { minLength: 8, maxLength: 16 }),
      async (edits) => {
        const { app, stored } = appWith([original]);
        for (const [name, ...args] of edits) {
          const before = stored();
          const error = await app[name](...args).then(
            () => undefined,
            (thrown) => thrown,
          );
          if (error && !(error instanceof TaskHelperError && error.code !== "storage")) throw error;
          if (error) expect(stored()).toEqual(before);
          else accepted++;
          // Fixed dates may cross: the schedule reports that.
          expect(problemsOf(stored()[0]).filter(({ kind }) => kind !== "order")).toEqual([]);
        }
        await undoAll(app);
        expect(content(stored())).toEqual([original]);
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 30 });
    expect(accepted).toBeGreaterThan(150);
  });
});

describe("the journal under several processes", () => {
  function setUp() {
    const made = appWith([entry(1, [{}])]);
    const editor = join(temporaryFolder(), "editor.cjs");
    const build = {
      bundle: true,
      platform: "node",
      mainFields: ["module", "main"],
      logLevel: "error",
    };
    buildSync({
      ...build,
      entryPoints: ["test/support/editor.ts"],
      outfile: editor,
      define: { "import.meta.url": "__filename" },
    });
    const edit = (...args) => start(process.execPath, [editor, made.dir, ...args], {});
    const titles = () =>
      made
        .stored()[0]
        .steps.slice(1)
        .map(({ title }) => title);
    return { ...made, edit, titles };
  }

  it("has every change of writers that run at once, in their order", async () => {
    const { app, edit, titles } = setUp();
    await Promise.all(["a", "b", "c", "d"].map((name) => edit(name, "5")));
    const added = titles();
    expect(added).toHaveLength(20);
    for (const title of added.toReversed()) expect((await app.undo({})).summary).toContain(title);
  });

  it("loses no change, and can take each back, when writers and undoers are killed", async () => {
    const { app, edit, titles } = setUp();
    const killed = async (name, delay) => {
      const writer = edit(name, "8");
      await expect.poll(() => writer.seen.stdout, { interval: 2, timeout: 20_000 }).not.toBe("");
      await sleep(delay);
      writer.child.kill("SIGKILL");
      return (await writer).stdout.split("\n").filter(Boolean);
    };
    for (let round = 0; round < 6; round++) {
      const reported = await killed(`w${round}`, round * 2);
      expect(titles()).toEqual(expect.arrayContaining(reported));
    }
    await killed("undo", 3);
    const left = titles().length;
    expect(await undoAll(app)).toBe(left);
    expect(titles()).toEqual([]);
  });

  it("passes over an entry whose change never reached the file", async () => {
    const { app, stored, seed } = appWith([entry(1, [{}, {}])]);
    await app.tickSteps(["1.1"], {});
    const before = stored();
    await app.tickSteps(["1.2"], {});
    await app.importPlan("1. Lost", {});
    seed(before);
    expect((await app.undo({})).summary).toContain("ticked off 1.1");
  });
});
