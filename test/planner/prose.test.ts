import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { problemsOf } from "../../src/plan/problems.ts";
import { isListOver } from "../../src/planner/prose/list.ts";
import { entry } from "../support/entries.ts";
import { list, planning, yesTo } from "../support/planning.ts";

const small = (replies, entries) => planning(replies, { billions: 3, entries });
const sure = (pattern, ...replies) => planning(replies, { billions: 3, judge: yesTo(pattern) });
const stepsOf = async (...items) => (await small([list(...items)]).plan({ mode: "simple" })).steps;
const titles = (steps) => steps.map(({ title }) => title);

const PRACTICE = /practice|learn/;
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
    "Remember to turn off the breaker",
    "Never touch bare wires",
    "Relax the spring tension",
    "Avoid drips",
  ])("keeps %s", async (title) => {
    const steps = await stepsOf(SAND, `**${title}**: Take care.`, HANG);
    expect(titles(steps)).toEqual(["Sand the door", title, "Hang the door"]);
  });

  it("loses only a step that says nothing new", async () => {
    const steps = await stepsOf(SAND, SAND, "**Sand the door**: This time by hand.");
    expect(titles(steps)).toEqual(["Sand the door", "Sand the door (2)"]);
  });

  it.each([
    [[SAND, HANG], undefined],
    [[SAND, HANG, SAND], '"Sand the door" twice'],
    [Array.from({ length: 21 }, (_, at) => `**Sand door ${at}** (1 hour): Go on.`), "cut short"],
  ])("says what it left out: case %#", async (items, words) => {
    const { plan, notices } = small([list(...items)]);
    await plan({ mode: "simple" });
    expect(notices).toEqual(words ? [expect.stringContaining(words)] : []);
  });

  it("keeps a step that differs from an earlier one only by its number", async () => {
    const coat = (which) => `**Apply the ${which} coat**: Brush it on thinly and evenly. (1 hour)`;
    expect(await stepsOf(coat("first"), coat("second"))).toHaveLength(2);
  });

  it("takes a title from the sentence when the model copied the form", async () => {
    const steps = await stepsOf(
      "**Title**: Find a box, not too big. (20 minutes)",
      "**Title**: Ask the U.K. office. It is free. (20 minutes)",
    );
    expect(titles(steps)).toEqual(["Find a box", "Ask the U.K. office"]);
  });

  it.each([
    "**Sand the door** (40 minutes): Work along the grain, and wipe it.",
    "**Sand the door [40 minutes]** (1 hour): Work along the grain, and wipe it.",
    "**Sand the door (40 minutes)** - Work along the grain, and wipe it.",
    "**Sand the door** (40 minutes, work along the grain, and wipe it).",
    "**Sand the door** (Work along the grain, and wipe it). [40 minutes]",
  ])("finds the time and the sentence in %s", async (item) => {
    expect(await stepsOf(item)).toMatchObject([
      { title: "Sand the door", detail: "Work along the grain, and wipe it.", minutes: 40 },
    ]);
  });

  it.each([
    ["Learn 500 words of Spanish", "Answer in English"],
    ["Aprender a nadar", "Answer in the language that I wrote my goal in"],
  ])("is asked for in the language that %s is written in", async (goal, words) => {
    const { plan, said } = small([list(SAND)]);
    await plan({ goal, mode: "simple" });
    expect(said(0)).toContain(words);
  });

  it("keeps the end of a long instruction", async () => {
    const detail = `${"Clamp a lead. ".repeat(30)}Put the last on bare metal.`;
    expect(await stepsOf(`**Join the leads** (5 minutes): ${detail}`)).toMatchObject([{ detail }]);
  });

  it("has no half line when it was stopped for its length", async () => {
    const long = `**Sand the door** (1 hour): ${"Go on. ".repeat(600)}`;
    expect(titles(await stepsOf(long, "**Paint the wa"))).toEqual(["Sand the door"]);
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

  it("gives a valid plan, whatever it holds", async () => {
    const item = fc
      .tuple(
        fc.constantFrom("Stage 1", "Week 2", "Wait", "Let it dry", "Race day", "Title", "Buy"),
        fc.constantFrom("Daily.", "9 times a week.", "The day before.", "Wait 900 days.", ""),
        fc.constantFrom("(0 minutes)", "(400 hours)", "(2-3 weeks)", ""),
      )
      .map(([title, detail, time]) => `**${title}**: ${detail} ${time}`);
    const goal = fc.record({
      kind: fc.constantFrom(/waiting/, /event/, PRACTICE, /event|practice|learn/, /^/),
      by: fc.constantFrom(undefined, "today", "12 January", "1 June"),
      items: fc.array(item, { minLength: 1, maxLength: 8 }),
    });
    const isValid = fc.asyncProperty(goal, async ({ kind, by, items }) => {
      const { plan } = sure(kind, ...Array(3).fill(list(...items)));
      expect(problemsOf(await plan({ by }))).toEqual([]);
    });
    await fc.assert(isValid, { seed: 1, numRuns: 60 });
  });
});

describe("times in a small model's list", () => {
  it("are work and no waits when most steps take days", async () => {
    const steps = await stepsOf(
      ...["Look", "Bid", "Sign"].map((verb) => `**${verb}**: Do so. (2 days)`),
    );
    expect(steps.map(({ minutes, waitDays }) => waitDays ?? minutes)).toEqual([120, 120, 120]);
  });

  it("are waits, and no practice, where something has to grow", async () => {
    const reply = list(...["Sow", "Pot on", "Pick"].map((verb) => `**${verb}** (3 weeks): Do so.`));
    const { steps } = await sure(/to grow|practice|learn/, reply).plan({ goal: "Tomatoes" });
    expect(steps.map(({ waitDays }) => waitDays)).toEqual([undefined, 21, 21]);
  });

  it.each([
    ["**Let the glue dry**: Leave it clamped. (24 hours)", 30, 1],
    ["**Varnish it**: Brush it on, and let it dry overnight. (30 minutes)", 30, 1],
    ["**Ferment the beer**: Keep it warm. (7-11 days)", 30, 9],
    ["**Leave for the airport**: Take the train. (90 minutes)", 90, undefined],
    ["**Dry fit the shelves**: Use no glue. (4 hours)", 240, undefined],
    ["**Prime it** (20 minutes): Brush it on, and let it dry (2 hours).", 20, undefined],
    ["**Check the passport**: It must be valid for six months. (10 minutes)", 10, undefined],
    ["**Water it**: Do so every 2 days. (10 minutes)", 10, undefined],
    ["**Book a van**: Ring two firms. (2 weeks ahead)", 30, undefined],
  ])("reads %s as work and a wait", async (item, minutes, waitDays) => {
    const [step, next] = await stepsOf(item, HANG);
    expect([step.minutes, next.waitDays]).toEqual([minutes, waitDays]);
  });

  it.each([
    ["**Wait for the hinges**: They come by post. (2-4 days)", 3],
    ["**Wait for the paint**: It must be hard. (4 hours)", 1],
    ["**Wait for the seeds**: They take 3 weeks to show.", 21],
    ["**Wait for the kettle**: Let it boil. (10 minutes)", undefined],
  ])("puts the wait before %s", async (item, waitDays) => {
    const [, wait, next] = await stepsOf(SAND, item, HANG);
    expect([wait.minutes, wait.waitDays, next.waitDays]).toEqual([5, waitDays, undefined]);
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
    const { steps } = await sure(PRACTICE, STAGES).plan({ goal: "Swim", by: "2 February" });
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
    const { steps } = await sure(PRACTICE, reply).plan({ goal: "Swim", by: "20 January" });
    expect(steps.map(({ title, minutes }) => [title, minutes])).toEqual([
      ["Swim, stage 1", 10],
      ["Stage 2: Breathe", 30],
      ["Stage 3: Long lengths", 40],
    ]);
  });

  it("makes no routine of a job, whatever its first word or its stages", async () => {
    const { steps } = await small([STAGES]).plan({ goal: "Train the rose up the wall" });
    expect(steps.filter(({ repeat }) => repeat)).toEqual([]);
  });

  it("makes a wait of a long step only if the model says that it is one", async () => {
    const reply = list("**Dry fit it**: No glue. (4 hours)", "**Let it dry**: Go away. (3 hours)");
    const { steps } = await sure(/Let it dry/, reply).plan();
    expect(steps).toMatchObject([{ minutes: 240 }, { minutes: 5, waitDays: 1 }]);
  });

  it("makes no routine of a project that only takes some practice", async () => {
    const { steps } = await sure(/practice/, STAGES).plan({ goal: "Launch a podcast" });
    expect(steps.filter(({ repeat }) => repeat)).toEqual([]);
  });

  it.each([
    ["in three weeks", "2027-01-23"],
    ["25 January", "2027-01-25"],
  ])("holds a weekend event that is due %s on %s", async (by, on) => {
    const { plan } = sure(/event|weekend/, list(SAND), list("**Sell**: Open the door. (3 hours)"));
    expect((await plan({ goal: "Hold a sale", by })).steps.at(-1).on).toBe(on);
  });

  it.each([
    [/deadline/, "2027-01-07", "Deadline: Thursday 7 January 2027."],
    [/^$/, undefined, '"in 3 days" was not taken as a deadline.'],
  ])("asks whether a doubtful date is the deadline, and says so: %s", async (yes, day, told) => {
    const { plan, notices } = sure(yes, list(SAND, HANG));
    expect((await plan({ goal: "Do the door in 3 days" })).deadline).toBe(day);
    expect(notices).toEqual([told]);
  });

  it("lets a daily habit go on for good, with nothing waiting for it", async () => {
    const { steps } = await small([STAGES]).plan({ goal: "Swim every day" });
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
    const { plan } = sure(/event/, party, theDay);
    const { steps } = await plan({ goal: "Give a lunch", by: "16 January" });
    expect(steps.map(({ on, daysBefore }) => on ?? daysBefore)).toEqual([
      undefined,
      1,
      0,
      "2027-01-16",
    ]);
  });

  it("keeps the preparations when the model says nothing of use about the day", async () => {
    const { plan } = sure(/event/, list(SAND, HANG), "Have fun!");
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
