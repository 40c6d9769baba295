import { describe, expect, it } from "vitest";
import { appWith } from "../support/app.ts";
import { entry, textEntry } from "../support/entries.ts";
import { filesIn } from "../support/sandbox.ts";

const RUNS = { title: "Run", days: ["tue", "thu"], from: "2027-01-04", repeat: { every: "week" } };
const datesOf = ({ agenda }, ref, count = 3) =>
  agenda
    .slotsOf(ref)
    .slice(0, count)
    .map(({ date }) => date.slice(5));

describe("add", () => {
  it("makes one Inbox, and finds it again when all its steps are done", async () => {
    const { app, stored } = appWith([entry(1, [{}])]);
    await Promise.all([app.addStep("Ring the vet", {}), app.addStep("Post it", {})]);
    await app.tickSteps(["2.1-2.2"], { on: "yesterday" });
    expect((await app.addStep("Buy milk", { minutes: "5" })).summary).toBe("Added 2.3 (Buy milk).");
    expect(stored()).toMatchObject([
      {},
      { goal: "Inbox", steps: [{ minutes: 30 }, { after: [] }, {}] },
    ]);
    expect(stored()[1].plan).toContain("- [ ] Buy milk (5m)");
  });

  it("puts a step after its prerequisite, in that plan and phase", async () => {
    const { app, stored } = appWith([entry(1, [{ phase: "A" }, { phase: "B" }])]);
    await app.addStep("Check", { after: "1.1" });
    expect(stored()[0].steps[1]).toMatchObject({ id: 3, phase: "A", after: [1] });
  });
});

describe("an event", () => {
  it("is recorded on its own day when it is ticked later, and takes none of today", async () => {
    const { app, stored } = appWith([entry(1, [{ on: "2027-01-02", minutes: 180 }, {}])]);
    expect(datesOf(await app.tickSteps(["1.1"], {}), "1.2")).toEqual(["01-04"]);
    expect(stored()[0].steps[0].finishedOn).toBe("2027-01-02");
    await app.tickSteps(["1.1"], { on: "today" });
    expect(stored()[0].steps[0].finishedOn).toBe("2027-01-04");
  });

  it("takes the deadline with it when it is put off, but not when it is brought on", async () => {
    const steps = [{ daysBefore: 1 }, { on: "2027-01-16" }];
    const { app } = appWith([entry(1, steps, { deadline: "2027-01-16" })]);
    const later = await app.moveStep("1.2", "23 jan", {});
    expect([later.plan.deadline, ...datesOf(later, "1.1")]).toEqual(["2027-01-23", "01-22"]);
    expect((await app.moveStep("1.2", "20 jan", {})).plan.deadline).toBe("2027-01-23");
  });
});

describe("edit", () => {
  it("says so when a later deadline is still too soon", async () => {
    const { app } = appWith([entry(1, [{ minutes: 600 }], { deadline: "2027-01-05" })]);
    expect((await app.editPlan(1, { by: "6 jan" })).troubles).toMatchObject([{ minutes: 240 }]);
  });

  it("sets every field from typed text, and clears each with none", async () => {
    const { app, stored } = appWith([entry(1, [{}, { after: [] }])]);
    const fields = {
      detail: "Slowly",
      after: "1",
      every: "tue,thu",
      until: "1 feb",
      at: "7am",
      from: "tomorrow",
      daysBefore: 0,
    };
    await app.editStep("1.2", fields);
    expect(stored()[0].steps[1]).toMatchObject({
      detail: "Slowly",
      after: [1],
      days: ["tue", "thu"],
      repeat: { every: "week", until: "2027-02-01" },
      at: "07:00",
      from: "2027-01-05",
      daysBefore: 0,
    });
    await app.editStep("1.2", Object.fromEntries(Object.keys(fields).map((key) => [key, "none"])));
    expect(stored()[0].steps).toEqual(entry(1, [{}, { after: [] }]).steps);
  });

  it("keeps the time of a fixed date, through a move too, until the date goes", async () => {
    const { app } = appWith([entry(1, [{ days: ["mon"] }])]);
    expect((await app.editStep("1.1", { on: "saturday 19:00" })).step).toMatchObject({
      on: "2027-01-09",
      at: "19:00",
    });
    expect((await app.moveStep("1.1", "sunday", {})).step).toMatchObject({
      on: "2027-01-10",
      at: "19:00",
    });
    expect((await app.editStep("1.1", { on: "none" })).step.at).toBeUndefined();
  });

  it.each([
    [{ after: "1.3" }, /steps 1.1, 1.2, 1.3 form a cycle/],
    [{ after: "1.9" }, /no step 1.9/],
    [{ after: "2.1" }, /its own plan/],
    [{ at: "19:00" }, /no fixed date and no repeat/],
    [{ on: "saturday", days: "mon-fri" }, /not one of its weekdays/],
    [{ until: "friday" }, /does not repeat/],
    [{ every: "3/week", days: "sat,sun" }, /allow from 1 to 2/],
    [{ minutes: "101h" }, /cannot take/],
    [{}, /nothing to change/],
  ])("refuses %j with the reason, and changes nothing", async (fields, reason) => {
    const { app, dir } = appWith([entry(1, [{}, {}, {}]), entry(2, [{}])]);
    const before = filesIn(dir);
    await expect(app.editStep("1.1", fields)).rejects.toThrow(reason);
    expect(filesIn(dir)).toEqual(before);
  });

  it("is not refused for what was wrong before, nor for fixed dates that cross", async () => {
    const { app } = appWith([
      entry(1, [{ after: [2], minutes: 9000 }, {}, {}, { on: "2027-01-09" }]),
    ]);
    expect((await app.editStep("1.1", { title: "New" })).step.title).toBe("New");
    expect((await app.editStep("1.3", { on: "sunday", minutes: "100h" })).step.minutes).toBe(6000);
  });

  it("changes a plan, and says what that did to the dates", async () => {
    const { app } = appWith([entry(1, [{}, {}]), textEntry(2)]);
    const edited = await app.editPlan(1, { title: "Shed", from: "next week", by: "1 March" });
    expect(edited.summary).toBe(
      'Changed plan 1 (Shed): was "Goal 1", due Mon 1 Mar, starts Mon 11 Jan.',
    );
    expect(edited.shifts[0]).toMatchObject({
      step: { id: 1 },
      was: "2027-01-04",
      date: "2027-01-11",
    });
    await expect(app.editPlan(1, { by: "tomorrow" })).rejects.toThrow(/after the deadline/);
    await expect(app.addStep("x", { plan: 2 })).rejects.toThrow(/has no steps/);
  });

  it("survives taking a revision back, whatever its kind", async () => {
    const old = entry(1, [{}, {}, {}, {}]);
    const revised = entry(1, [{}, {}, {}, { minutes: 5 }, {}, {}]);
    const { app, stored } = appWith([
      { ...revised, beforeRevision: { plan: "", steps: old.steps } },
    ]);
    await app.tickSteps(["1.1"], { took: 50 });
    await app.deleteSteps(["1.2"], {});
    await app.moveStep("1.3", "friday", {});
    await app.tickSteps(["1.5"], { part: 10 });
    await app.addStep("Mine", { plan: 1 });
    await app.editPlan(1, { by: "1 March", from: "tomorrow" });
    await app.undoRevision(1, {});
    expect(stored()[0]).toMatchObject({
      deadline: "2027-03-01",
      start: "2027-01-05",
      steps: [
        { id: 1, status: "done", took: 50 },
        { id: 3, after: [1], from: "2027-01-08" },
        { id: 4, minutes: 30 },
        { id: 5, took: 10 },
        { id: 7, title: "Mine" },
      ],
    });
  });
});

describe("move and delete", () => {
  it("puts a step off, with those that wait for it", async () => {
    const { app } = appWith([entry(1, [{}, {}])]);
    const { shifts, ends } = await app.moveStep("1.1", "friday", {});
    expect(shifts.map(({ date }) => date)).toEqual(["2027-01-08", "2027-01-08"]);
    expect(ends).toMatchObject([{ was: "2027-01-04", date: "2027-01-08" }]);
  });

  it("says when a step cannot be as early as asked", async () => {
    const { app, run, notices } = appWith([entry(1, [{ on: "2027-01-20" }, {}])]);
    await app.moveStep("1.2", "friday", run);
    expect(notices.at(-1)).toMatch(/1.2 is planned for .* January/);
  });

  it("makes up yesterday's missed run on Friday, and can move it again", async () => {
    const { app, clock } = appWith([entry(1, [RUNS])]);
    clock.day = "2027-01-06";
    const moved = await app.moveStep("1.1", "friday", {});
    expect(moved.summary).toBe("Moved 1.1 (Run): the session of Tue 5 Jan to Fri 8 Jan.");
    expect(datesOf(moved, "1.1")).toEqual(["01-07", "01-08", "01-12"]);
    expect(datesOf(await app.moveStep("1.1", "sat", { from: "friday" }), "1.1")).toEqual([
      "01-07",
      "01-09",
      "01-12",
    ]);
    await expect(app.moveStep("1.1", "sat", { from: "thu" })).rejects.toThrow(/already has/);
  });

  it("puts a whole routine off to a date that is far away", async () => {
    const { app } = appWith([entry(1, [RUNS])]);
    expect(datesOf(await app.moveStep("1.1", "february", {}), "1.1", 2)).toEqual([
      "02-02",
      "02-04",
    ]);
  });

  it("hands a deleted step's prerequisites on, and never issues its id again", async () => {
    const { app, stored } = appWith([entry(1, [{}, {}, {}, {}, {}])]);
    await app.deleteSteps(["1.2-1.3,1.5", "1.2"], {});
    await app.addStep("New", { plan: 1 });
    expect(stored()[0].steps).toMatchObject([{ id: 1 }, { id: 4, after: [1] }, { id: 6 }]);
  });
});

describe("done", () => {
  it("takes lists and ranges, and a range leaves finished steps as they are", async () => {
    const { app, stored } = appWith([
      entry(
        1,
        Array.from({ length: 11 }, () => ({})),
      ),
    ]);
    await app.tickSteps(["1.1,1.2", "1.10 - 1.11"], {});
    await app.tickSteps(["1.1-4"], { skip: true });
    expect(
      stored()[0]
        .steps.map(({ status }) => status[0])
        .join(""),
    ).toBe("ddssooooodd");
    for (const bad of ["1.4-1.2", "1.5-2.6", "1.5-1.99", "1", ""]) {
      await expect(app.tickSteps([bad], {})).rejects.toThrow(/not a step|no step 1.99/);
    }
  });

  it("records the day and the time taken, corrects them, and refuses the future", async () => {
    const { app } = appWith([entry(1, [{}, {}])]);
    const stepAfter = async (options) => (await app.tickSteps(["1.1"], options)).ticks[0].step;
    expect(await stepAfter({ on: "friday" })).toMatchObject({ finishedOn: "2027-01-01" });
    expect(await stepAfter({ took: "1h" })).toMatchObject({
      finishedOn: "2027-01-01",
      took: 60,
      minutes: 30,
    });
    expect((await stepAfter({ undo: true })).took).toBeUndefined();
    await expect(stepAfter({ on: "tomorrow" })).rejects.toMatchObject({ code: "input" });
    await expect(app.tickSteps(["1.1", "1.2"], { took: 5 })).rejects.toThrow(/one step/);
  });

  it("records three hours on a step of 1h30 and leaves it open", async () => {
    const { app, stored } = appWith([entry(1, [{ minutes: 90 }])]);
    const sitting = { day: "2027-01-04", took: 180 };
    await app.tickSteps(["1.1"], { part: "3h" });
    expect(stored()[0].steps).toMatchObject([
      { minutes: 90, status: "open", took: 180, sessions: [sitting] },
    ]);
    await app.tickSteps(["1.1"], { took: "4h" });
    expect(stored()[0].steps).toMatchObject([{ took: 240, sessions: [sitting, { took: 60 }] }]);
  });

  it("ticks and skips single sessions of a routine, until it is ended", async () => {
    const { app, clock, stored } = appWith([entry(1, [RUNS])]);
    await app.tickSteps(["1.1"], { skip: true });
    clock.day = "2027-01-07";
    await app.tickSteps(["1.1"], { took: 35 });
    const again = await app.tickSteps(["1.1"], {});
    expect(again.ticks).toMatchObject([{ changed: false, status: "done" }]);
    expect(stored()[0].steps[0]).toMatchObject({
      status: "open",
      sessions: [
        { day: "2027-01-05", skipped: true },
        { day: "2027-01-07", took: 35 },
      ],
    });
    expect(datesOf(await app.tickSteps(["1.1"], { undo: true }), "1.1", 1)).toEqual(["01-07"]);
    const ended = await app.tickSteps(["1.1"], { end: true });
    expect(ended.summary).toBe("Ended 1.1 (Run).");
    expect(datesOf(ended, "1.1")).toEqual([]);
  });

  it("says what was passed over, and what only led to an event", async () => {
    const exam = { after: [1, 2], on: "2027-01-04" };
    const { app, run, notices } = appWith([
      entry(1, [{}, {}, {}]),
      entry(2, [{}, { after: [] }, exam, { after: [2, 3] }]),
    ]);
    expect((await app.tickSteps(["1.2"], run)).needless).toEqual([]);
    expect(notices).toEqual(["1.2 comes after 1.1 (Do part 1.1), which is still open."]);
    expect((await app.tickSteps(["2.3"], {})).needless).toMatchObject([{ step: { id: 1 } }]);
  });
});
