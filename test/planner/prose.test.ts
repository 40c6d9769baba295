import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { problemsOf } from "../../src/plan/problems.ts";
import { isListOver } from "../../src/planner/prose/list.ts";
import { entry } from "../support/entries.ts";
import { planning } from "../support/planning.ts";

const list = (...items) => items.map((item, at) => `${at + 1}. ${item}`).join("\n");
const small = (replies, entries) => planning(replies, { billions: 3, entries });
const stepsOf = async (...items) => (await small([list(...items)]).plan({ mode: "simple" })).steps;
const titles = (steps) => steps.map(({ title }) => title);

const SAND = "**Sand the door**: Work along the grain. (40 minutes)";
const HANG = "**Hang the door**: Screw the hinges back on. (20 minutes)";

describe("a small model's list", () => {
  it("is asked for with no schema, and becomes a chain of steps with details", async () => {
    const { plan, model } = small([`Here you go:\n\n${list(SAND, HANG)}\n\nGood luck!`]);
    expect((await plan({ mode: "simple" })).steps).toMatchObject([
      { id: 1, title: "Sand the door", detail: "Work along the grain.", minutes: 40, after: [] },
      { id: 2, title: "Hang the door", minutes: 20, after: [1] },
    ]);
    expect(model.requests[0].schema).toBeUndefined();
  });

  it.each([
    "**Celebrate**: You did it!",
    "**Stay motivated**: Think of the result.",
    "**Avoid drips**: Use little paint.",
    "**Repeat as needed**: Go back to the start.",
    "**Sand the door**: This time by hand.",
    "**Sand this door**: Work along the grain.",
  ])("loses %s", async (filler) => {
    expect(titles(await stepsOf(SAND, filler, HANG))).toEqual(["Sand the door", "Hang the door"]);
  });

  it("keeps a step that differs from an earlier one only by its number", async () => {
    const coat = (which) => `**Apply the ${which} coat**: Brush it on thinly and evenly. (1 hour)`;
    expect(await stepsOf(coat("first"), coat("second"))).toHaveLength(2);
  });

  it("takes a title from the sentence when the model copied the form", async () => {
    const steps = await stepsOf(
      "**Title**: Find a box, not too big. (20 minutes)",
      "**Title**: Ask the U.K. office to avoid a fine. (20 minutes)",
    );
    expect(titles(steps)).toEqual(["Find a box", "Ask the U.K. office"]);
  });

  it("joins the steps of a few minutes' chore, and loses none of their words", async () => {
    const verbs = ["Fetch", "Open", "Fill", "Shut", "Shake", "Store"];
    const steps = await stepsOf(...verbs.map((verb) => `**${verb}**: ${verb} it. (1 minute)`));
    expect(titles(steps)).toEqual(["Fetch, Open", "Fill, Shut", "Shake, Store"]);
    expect(steps[0].detail).toBe("Fetch it. Open it.");
  });

  it("is asked for again if there is none, and nothing is made up", async () => {
    const { plan, said } = small(["I cannot help.", "Sorry."]);
    await expect(plan({ mode: "simple" })).rejects.toMatchObject({ code: "model" });
    expect(said(1)).toContain("no numbered list");
  });

  it.each([
    [`${list(SAND, HANG)}\n`, false],
    [`${list(SAND, HANG)}\n\n3`, false],
    [`${list(SAND, HANG)}\n\nGood`, true],
    [`${list(SAND, HANG, SAND, HANG, SAND)}\n`, true],
    [`1. **Stage 1**:${"\n   - Rest".repeat(4)}\n`, false],
  ])("is stopped at a farewell or a loop: case %#", (text, isOver) => {
    expect(isListOver(text)).toBe(isOver);
  });

  it("gives a valid plan or a model's error, whatever it holds", async () => {
    const item = fc
      .tuple(
        fc.constantFrom("Stage 1", "Week 2", "Wait", "Let it dry", "Race day", "Title", "Buy"),
        fc.constantFrom("Daily.", "9 times a week.", "The day before.", "Wait 900 days.", ""),
        fc.constantFrom("(0 minutes)", "(400 hours)", "(2-3 weeks)", ""),
      )
      .map(([title, detail, time]) => `**${title}**: ${detail} ${time}`);
    const goal = fc.record({
      kind: fc.constantFrom("job", "event", "practice"),
      by: fc.constantFrom(undefined, "today", "12 January", "1 June"),
      items: fc.array(item, { minLength: 1, maxLength: 8 }),
    });
    const isValid = fc.asyncProperty(goal, async ({ kind, by, items }) => {
      const { plan } = small([kind, ...Array(4).fill(list(...items))]);
      const made = await plan({ by }).catch((error) => error);
      if (made instanceof Error) expect(made.code).toBe("model");
      else expect(problemsOf(made)).toEqual([]);
    });
    await fc.assert(isValid, { seed: 1, numRuns: 60 });
  });
});

describe("times in a small model's list", () => {
  it.each([
    ["**Let the glue dry**: Leave it clamped. (24 hours)", 5, 1],
    ["**Varnish it**: Brush it on, and let it dry overnight. (30 minutes)", 30, 1],
    ["**Prove the dough**: Cover, and let it rest for 2 hours. (2 hours)", 10, undefined],
    ["**Book a van**: Ring two firms. (2 weeks ahead)", 30, undefined],
    ["**Book a hall**: Ring 12 days before the party. (12 days)", 30, undefined],
    ["**Clear the desk**: Spend 10 minutes on it.", 10, undefined],
  ])("reads %s as work and a wait", async (item, minutes, waitDays) => {
    const [step, next] = await stepsOf(item, HANG);
    expect([step.minutes, next.waitDays]).toEqual([minutes, waitDays]);
  });

  it("puts the wait before a step that awaits something", async () => {
    const steps = await stepsOf(SAND, "**Wait for the hinges**: They come by post. (2-4 days)");
    expect(steps[1]).toMatchObject({ minutes: 5, waitDays: 3 });
  });
});

describe("reasoned mode with a small model", () => {
  const STAGES = list(
    "**Buy goggles**: Try a few pairs.",
    "**Stage 1**: Swim for 20 minutes, 2 times a week.",
    "**Stage 2**: Swim for 40 minutes, 3 times a week.",
    "**Swim the lake**: Take a friend.",
  );

  it("turns stages into routines that share the weeks up to the deadline", async () => {
    const { steps } = await small(["practice", STAGES]).plan({ goal: "Swim", by: "2 February" });
    expect(steps.slice(1, 3)).toMatchObject([
      { title: "Swim, stage 1", minutes: 20, repeat: { times: 2, until: "2027-01-17" } },
      { minutes: 40, from: "2027-01-18", repeat: { times: 3, until: "2027-01-31" } },
    ]);
    expect(steps[3].repeat).toBeUndefined();
  });

  it("makes one routine of each stage, however it is written, and none too short", async () => {
    const reply = list(
      `**Stage 1 (Weeks 1-2)**:${"\n   - Float (10 minutes)\n   - Kick (10 minutes)".repeat(9)}`,
      "**Stage 2: Breathe**: Warm up for 5 minutes, then swim for 30 minutes.",
      "**Stage 2: Keep at it**: Go on with that.",
      "**Stage 3: Long lengths**:\n   - Float (40 minutes)\n   - Kick (10 minutes)",
      "**Finish Stage 1**: You should float by now.",
      "**Stage 4: Dives**: Dive for 50 minutes.",
    );
    const { steps } = await small(["practice", reply]).plan({ goal: "Swim", by: "20 January" });
    expect(steps.map(({ title, minutes }) => [title, minutes])).toEqual([
      ["Swim, stage 1", 10],
      ["Stage 2: Breathe", 30],
      ["Stage 3: Long lengths", 40],
    ]);
  });

  it("lets a daily habit go on for good, with nothing waiting for it", async () => {
    const { steps } = await small(["job", STAGES]).plan({ goal: "Swim every day" });
    expect(steps).toHaveLength(3);
    expect(steps[2].repeat).toEqual({ every: "day" });
  });

  it("fixes an event on its date, and holds back the work of that day and its eve", async () => {
    const party = list(
      "**Invite people**: Ring round. (20 minutes)",
      "**Buy food**: Shop the day before. (1 hour)",
      "**Lay the table**: Find a cloth. (20 minutes)",
    );
    const theDay = list(
      "**Lay the table**: Use the good plates. (20 minutes)",
      "**Serve the meal**: Bring it in hot. (2 hours)",
    );
    const { plan } = small(["event", party, theDay]);
    const { steps } = await plan({ goal: "Give a lunch", by: "16 January" });
    expect(steps.map(({ on, daysBefore }) => on ?? daysBefore)).toEqual([
      undefined,
      1,
      0,
      "2027-01-16",
    ]);
  });

  it("keeps the preparations when the model says nothing of use about the day", async () => {
    const { plan } = small(["event", list(SAND, HANG), "Have fun!"]);
    const { steps } = await plan({ goal: "Show the house", by: "16 January" });
    expect(titles(steps)).toEqual(["Sand the door", "Hang the door"]);
  });
});

describe("revising with a small model", () => {
  const door = () =>
    entry(1, [
      { title: "Buy paint", status: "done" },
      { title: "Sand the door" },
      { title: "Hang the door", minutes: 60 },
    ]);

  it("keeps the id of a step whose title stays, and brings back no finished one", async () => {
    const reply = list("**Buy paint**: Gloss.", SAND, "**Fill the holes**: Use putty.", HANG);
    const { app, stored, said } = small([reply], [door()]);
    await app.revisePlan(1, { note: "it has holes" });
    expect(said(0)).toMatch(/Finished: Buy paint[^]*Sand the door.*4 Jan[^]*it has holes/);
    expect(stored()[0].steps).toMatchObject([
      { id: 1, status: "done" },
      { id: 2, minutes: 40 },
      { id: 4, title: "Fill the holes", after: [2] },
      { id: 3, after: [4] },
    ]);
  });

  it("shares a step's estimate among its parts", async () => {
    const reply = list("**Lift it**: Get help. (1 hour)", "**Fix it**: Six screws. (2 hours)");
    const { app, stored } = small([reply], [door()]);
    await app.revisePlan(1, { step: 3 });
    expect(stored()[0].steps.slice(2)).toMatchObject([
      { title: "Lift it", minutes: 20 },
      { title: "Fix it", minutes: 40 },
    ]);
  });
});
