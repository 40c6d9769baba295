import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { schedule } from "../../src/schedule/schedule.ts";
import { addDays, daysBetween, toDayNumber, weekdayOfNumber } from "../../src/time/day.ts";
import { entry } from "../support/entries.ts";

const MONDAY = "2027-01-04";
const HOUR_A_DAY = Array(7).fill(60);

/** For each plan, each step's days counted from Monday. */
function days(plans, week = HOUR_A_DAY, today = MONDAY) {
  const { slotsOf } = schedule(plans, week, today);
  return plans.map(({ steps }) =>
    steps.map((step) =>
      slotsOf(step)
        .map(({ date }) => daysBetween(MONDAY, date))
        .join("+"),
    ),
  );
}

const hours = (count, fields = {}) =>
  Array.from({ length: count }, () => ({ minutes: 60, ...fields }));

describe("the schedule", () => {
  it("puts the plan with least slack first, not the one that is due first", () => {
    const relaxed = entry(1, hours(1), { deadline: addDays(MONDAY, 3) });
    const tight = entry(2, hours(5, { after: [] }), { deadline: addDays(MONDAY, 5) });
    expect(days([entry(0, hours(1)), relaxed, tight])).toEqual([
      ["6"],
      ["2"],
      ["0", "1", "3", "4", "5"],
    ]);
  });

  it("starts early what a long wait follows", () => {
    const waits = entry(2, [{ minutes: 60 }, { minutes: 60, waitDays: 9 }], {
      deadline: addDays(MONDAY, 9),
    });
    expect(days([entry(1, hours(2), { deadline: addDays(MONDAY, 4) }), waits])).toEqual([
      ["1", "2"],
      ["0", "9"],
    ]);
  });

  it("splits only a step that is longer than the day", () => {
    expect(days([entry(1, [{ minutes: 40 }, { minutes: 40 }, { minutes: 130 }])])).toEqual([
      ["0", "1", "1+2+3"],
    ]);
  });

  it("counts what was finished today, in any plan, and waits from the day a step was done", () => {
    const finished = entry(1, [{ minutes: 45, status: "done", finishedOn: MONDAY }], {
      archived: true,
    });
    const waiting = entry(2, [
      { status: "done", finishedOn: "2027-01-02" },
      { waitDays: 5 },
      { after: [] },
    ]);
    expect(days([finished, waiting])).toEqual([[""], ["", "3", "1"]]);
  });

  it("lets a skipped step pass its prerequisites on", () => {
    expect(days([entry(1, [{ on: "2027-01-06" }, { status: "skipped" }, {}])])).toEqual([
      ["2", "", "2"],
    ]);
  });

  it("reports fixed steps of two plans that overfill one day", () => {
    const plans = [1, 2].map((id) => entry(id, [{ minutes: 45, on: "2027-01-05" }]));
    expect(schedule(plans, HOUR_A_DAY, MONDAY).troubles).toMatchObject([
      { kind: "clash" },
      { kind: "clash" },
    ]);
  });

  it("survives a cycle from a hand edit", () => {
    expect(
      days([entry(1, [{ after: [2] }, {}, { after: [99] }])])
        .flat()
        .toSorted(),
    ).toEqual(["0", "0", "1"]);
  });

  it.each([
    [entry(1, hours(5), { deadline: "2027-01-06" }), MONDAY, { kind: "deadline", days: 2 }],
    [entry(1, [...hours(5), { on: "2027-01-05" }]), MONDAY, { kind: "fixed-date", days: 4 }],
    [entry(1, [{ on: "2027-01-05" }, {}]), "2027-01-08", { kind: "missed", days: 3 }],
    [entry(1, hours(3)), "2027-01-21", { kind: "idle", days: 17 }],
  ])("says what is wrong, and by how much, in case %#", (plan, today, trouble) => {
    expect(schedule([plan], HOUR_A_DAY, today).troubles).toMatchObject([trouble]);
  });
});

describe("any schedule", () => {
  const sometimes = (value) => fc.oneof({ weight: 3, arbitrary: fc.constant(undefined) }, value);
  const day = fc.nat(40).map((offset) => addDays(MONDAY, offset));
  const step = fc.record({
    minutes: fc.integer({ min: 1, max: 400 }),
    after: fc.uniqueArray(fc.integer({ min: 1, max: 8 }), { maxLength: 3 }),
    waitDays: sometimes(fc.nat(6)),
    on: sometimes(sometimes(day)),
  });
  const plansArbitrary = fc
    .array(fc.tuple(fc.array(step, { minLength: 1, maxLength: 8 }), sometimes(day)), {
      maxLength: 4,
    })
    .map((all) =>
      all.map(([steps, deadline], at) => {
        const acyclic = steps.map((each, index) => ({
          ...each,
          after: each.after.filter((id) => id <= index),
        }));
        return entry(at + 1, acyclic, { deadline });
      }),
    );
  const weekArbitrary = fc
    .array(fc.constantFrom(0, 0, 10, 45, 60, 120, 300), { minLength: 7, maxLength: 7 })
    .filter((week) => week.some(Boolean));
  const always = (check) =>
    fc.assert(
      fc.property(
        plansArbitrary,
        weekArbitrary,
        (plans, week) => void check(plans, week, schedule(plans, week, MONDAY)),
      ),
      { seed: 1, numRuns: 300 },
    );
  const budgetOn = (week, date) => week[weekdayOfNumber(toDayNumber(date))];
  const minutesOf = (slots) => slots.reduce((sum, { minutes }) => sum + minutes, 0);

  it("places every minute once, and spends no more of a day than fixed steps leave", () =>
    always((plans, week, { slotsOf }) => {
      const steps = plans.flatMap((plan) => plan.steps);
      for (const each of steps) {
        const slots = slotsOf(each);
        expect(minutesOf(slots)).toBe(each.minutes);
        if (slots.length > 1) expect(each.minutes).toBeGreaterThan(budgetOn(week, slots[0].date));
      }
      const all = steps.flatMap(slotsOf);
      for (const date of new Set(all.map((slot) => slot.date))) {
        const slots = all.filter((slot) => slot.date === date);
        const fixed = minutesOf(slots.filter((slot) => slot.step.on));
        expect(minutesOf(slots)).toBeLessThanOrEqual(Math.max(budgetOn(week, date), fixed));
      }
    }));

  it("keeps prerequisites, waits and dates, or reports the plan", () =>
    always((plans, _, { slotsOf, troubles }) => {
      for (const plan of plans) {
        let isLate = false;
        for (const each of plan.steps) {
          const ends = each.after.map((id) => slotsOf(plan.steps[id - 1]).at(-1).date);
          const earliest = addDays(
            ends.reduce((a, b) => (a > b ? a : b), MONDAY),
            each.waitDays ?? 0,
          );
          const slots = slotsOf(each);
          if (each.on) expect(slots).toMatchObject([{ date: each.on }]);
          else expect(slots[0].date >= earliest).toBe(true);
          isLate ||= each.on < earliest || slots.at(-1).date > plan.deadline;
        }
        expect(
          troubles.filter((trouble) => trouble.plan === plan && trouble.kind !== "clash"),
        ).toHaveLength(Number(isLate));
      }
    }));

  it("does not depend on the order of the plans", () =>
    always((plans, week) =>
      expect(days(plans.toReversed(), week).toReversed()).toEqual(days(plans, week)),
    ));

  it("meets all deadlines whenever there is time for them", () => {
    const shapes = fc.array(fc.tuple(fc.integer({ min: 1, max: 5 }), fc.nat(15)), { maxLength: 5 });
    const property = fc.property(shapes, (all) => {
      const plans = all.map(([size, due], at) =>
        entry(at + 1, hours(size, { after: [] }), { deadline: addDays(MONDAY, due) }),
      );
      const fits = all.every(
        ([, due]) =>
          all.reduce((sum, [size, other]) => sum + (other <= due ? size : 0), 0) <= due + 1,
      );
      expect(schedule(plans, HOUR_A_DAY, MONDAY).troubles.length === 0).toBe(fits);
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });
});
