import { describe, expect, it } from "vitest";
import { TOOLS } from "../../src/agent/tools.ts";
import { appWith } from "../support/app.ts";
import { entry } from "../support/entries.ts";

function withSteps(...steps) {
  const made = appWith([
    entry(
      1,
      steps.map((step) => ({ after: [], ...step })),
    ),
  ]);
  const call = (name, args) =>
    TOOLS.find((tool) => tool.name === name).call(args, { app: made.app, options: {} });
  const open = () =>
    made
      .stored()[0]
      .steps.filter(({ status }) => status === "open")
      .map(({ title }) => title);
  return { ...made, call, open };
}

describe("a step named by its words", () => {
  it.each([
    ["Pay the rent", "RENT"],
    ["Café visit", "cafe"],
    ["Kupić masło", "maslo"],
    ["Straße fegen", "strasse"],
    ["给妈妈打电话", "打电话"],
    ["Позвонить маме", "МАМЕ"],
    ["Sam's party", "the party"],
  ])("%s is found by %s", async (title, words) => {
    const { app, open } = withSteps({ title: "Rental car" }, { title });
    await app.tickSteps(words.split(" "), {});
    expect(open()).toEqual(["Rental car"]);
    await app.tickSteps([words], { undo: true });
    expect((await app.moveStep(words, "friday", {})).step.title).toBe(title);
    expect((await app.edit(words, { minutes: 5 })).step).toMatchObject({ title, minutes: 5 });
  });

  it("is not one that only looks alike, or that is left once the other is put away", async () => {
    const daily = { title: "Easy run", repeat: { every: "day" } };
    const titles = ["Buy vitamin D", "Learn C++", "Learn C#", "Register for the run"];
    const { app, call, open } = withSteps(daily, ...titles.map((title) => ({ title })));
    await expect(app.tickSteps(["vitamin A"], {})).rejects.toThrow("No open step");
    for (const _ of [1, 2]) await app.tickSteps(["Learn C++"], {});
    expect((await call("edit_step", { step: "run", delete: true })).message).toContain("could be");
    await app.addStep("Learn C++ templates", {});
    await app.setArchived([1], true, {});
    expect((await app.tickSteps(["Learn C++"], {})).changes).toEqual([]);
    expect(open()).toHaveLength(4);
  });

  it("is the one with that exact title, and otherwise several are listed", async () => {
    const { app, call, open } = withSteps(
      { title: "Buy milk", from: "2027-01-08" },
      { title: "Buy milk powder" },
    );
    await expect(app.tickSteps(["milk"], {})).rejects.toMatchObject({
      code: "input",
      message: '"milk" could be 1.1 (Buy milk) or 1.2 (Buy milk powder).',
    });
    await expect(app.tickSteps(["tea"], {})).rejects.toMatchObject({ code: "not_found" });
    await call("edit_step", { step: "buy milk", delete: true });
    expect(open()).toEqual(["Buy milk powder"]);
  });

  it.each([
    ["complete_step", {}],
    ["edit_step", { delete: true }],
    ["edit_step", { title: "Settle up" }],
  ])("is never another step when %s %j is repeated", async (name, args) => {
    const { call, open } = withSteps({ title: "Pay rent" }, { title: "Pay rent arrears" });
    for (const _ of [1, 2]) await call(name, { step: "Pay rent", ...args });
    expect(open()).toContain("Pay rent arrears");
    expect(open()).not.toContain("Pay rent");
  });
});

describe("a tool's arguments", () => {
  it.each([
    ["add_step", { title: "Dentist", when: "friday" }, "when", "waitDays"],
    ["save_plan", { text: "1. A", deadline: "friday" }, "deadline", "by"],
    ["save_plan", { steps: [{ title: "A", minutes: 5, due: "x" }] }, "due", "leadDays"],
    ["complete_step", { step: "1.1", status: "skipped" }, "status", "skip"],
  ])("of %s, if unknown, are refused with the known ones", async (name, args, unknown, known) => {
    const { call, stored } = withSteps({ title: "One" });
    const before = stored();
    const { status, message } = await call(name, args);
    expect([status, stored()]).toEqual(["error", before]);
    expect(message).toMatch(new RegExp(`no argument "${unknown}".*\\b${known}\\b`));
  });

  it.each([
    ["add_step", { title: "Gym", every: "tue,thu", days: "mon" }],
    ["edit_step", { step: "1.1", title: "Two", delete: true }],
    ["save_plan", { steps: [{ title: "A", minutes: 5 }], text: "- B" }],
  ])("of %s are refused where one would undo another", async (name, args) => {
    expect((await withSteps({ title: "One" }).call(name, args)).status).toBe("error");
  });

  it("may give back a day from within the days away, or say that a step is mine", async () => {
    const { call, stored } = withSteps({ title: "One", who: "Sam" });
    expect((await call("free_time", { away: "8-14 feb", back: "10 feb" })).away).toHaveLength(2);
    await call("edit_step", { step: "1.1", who: "me" });
    expect(stored()[0].steps[0]).not.toHaveProperty("who");
  });

  it("can give a step a wait", async () => {
    const { call, stored } = withSteps({ title: "Paint" }, { title: "Hang it", after: [1] });
    await call("edit_step", { step: "1.2", waitDays: 3 });
    expect(stored()[0].steps[1].waitDays).toBe(3);
  });

  it("are read as the commands read them, for every field", async () => {
    const { call, stored } = withSteps({ title: "One" });
    const timed = { on: "friday", at: "14:00", minutes: "1h", after: ["1.1"], waitDays: 2 };
    await call("add_step", { title: "Dentist", ...timed });
    await call("add_step", {
      title: "Quote",
      plan: 1,
      who: "the builder",
      by: "1 feb",
      hours: "9-17",
    });
    await call("add_step", { title: "Filter", plan: 1, every: "3 months", afterDone: true });
    await call("complete_step", { step: "1.1", took: "1h30" });
    expect(stored()[0].steps).toMatchObject([
      { took: 90 },
      { on: "2027-01-08", at: "14:00", minutes: 60, after: [1], waitDays: 2 },
      { who: "the builder", by: "2027-02-01", hours: "09:00-17:00" },
      { repeat: { every: "month", interval: 3, afterDone: true, owed: true } },
    ]);
  });

  it("of free_time are one change, whole or absent, which says what moved", async () => {
    const { call, app } = withSteps({ title: "One" });
    expect((await call("free_time", { away: "today", week: "mon=banana" })).status).toBe("error");
    expect((await call("free_time", {})).away).toBeUndefined();
    const { shifts } = await call("free_time", { away: "today", week: "3h", margin: "1h" });
    expect(shifts).toEqual([{ ref: "1.1", was: "2027-01-04", date: "2027-01-05" }]);
    await app.undo({});
    expect(await call("free_time", {})).toEqual({
      status: "success",
      minutes: expect.anything(),
      assumed: true,
    });
  });
});

describe("one day's free time", () => {
  it("is set beside the week or alone, and can be given back", async () => {
    const { call, app } = withSteps({ title: "One" });
    const set = await call("free_time", {
      week: "mon-fri=1h 9 april=7h tomorrow=19:00-21:00 sat=3h",
    });
    expect(set).toMatchObject({
      minutes: { mon: 60, sat: 180, sun: 0 },
      dates: { "2027-01-05": "19:00-21:00", "2027-04-09": "7h" },
    });
    await call("free_time", { away: "6 jan" });
    const later = await call("free_time", { week: "2027-01-06=off 7-8 jan=30m tomorrow=usual" });
    expect(later.minutes).toEqual(set.minutes);
    const { days } = await app.readWeek({}, {});
    expect(days.map(({ freeMinutes }) => freeMinutes)).toEqual([60, 60, 0, 30, 30, 180, 0]);
    expect((await call("free_time", { week: "2027-01-01=1h" })).message).toContain("past");
  });

  it("is not all lost to being away for a morning", async () => {
    const { app } = withSteps({ title: "One" });
    await expect(app.setAway("tomorrow morning", {})).rejects.toThrow("part of a day");
  });
});
