import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { formatWeek, freeMinutes, readWeek } from "../../src/time/week.ts";

describe("typed free time", () => {
  it.each([
    ["mon-fri=1h sat,sun=3h", [60, 60, 60, 60, 60, 180, 180]],
    ["weekdays=1h30 weekends=4h", [90, 90, 90, 90, 90, 240, 240]],
    ["mon-fri=45 sat,sun=2h", [45, 45, 45, 45, 45, 120, 120]],
    ["Tuesday, Thurs = 1.5 hours", [0, 90, 0, 90, 0, 0, 0]],
    ["fri-mon=1h30,wed=45", [90, 0, 45, 0, 90, 90, 90]],
    ["weekdays=30m weekends=2h wed=0", [30, 30, 0, 30, 30, 120, 120]],
  ])("reads %s", (typed, week) => expect(readWeek(typed).map(freeMinutes)).toEqual(week));

  it.each([
    ["mon", "not DAYS=TIME"],
    ["mon=-1h", "not DAYS=TIME"],
    ["t=1h", "not a day"],
    ["sat=3", "needs a unit"],
    ["sat=25h", "more than a day"],
    ["daily=0", "no time"],
  ])("refuses %s", (typed, cause) => expect(() => readWeek(typed)).toThrow(cause));

  it("reads back any week that it writes", () => {
    const amount = fc.integer({ min: 1, max: 1440 }).map((minutes) => [{ minutes }]);
    const week = fc
      .array(fc.oneof(fc.constant([]), fc.constant([{ minutes: 90 }]), amount), {
        minLength: 7,
        maxLength: 7,
      })
      .filter((days) => days.flat().length > 0);
    const property = fc.property(week, (days) => {
      expect(readWeek(formatWeek(days))).toEqual(days);
    });
    fc.assert(property, { seed: 1, numRuns: 1000 });
  });
});
