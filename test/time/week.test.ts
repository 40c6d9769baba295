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
    ["2h", [120, 120, 120, 120, 120, 120, 120]],
    ["1h sat=off", [60, 60, 60, 60, 60, 0, 60]],
    ["mon-fri 1h sat 3 hours wed off", [60, 60, 0, 60, 60, 180, 0]],
    ["everyday=1h", [60, 60, 60, 60, 60, 60, 60]],
    ["mon/wed/fri=1h", [60, 0, 60, 0, 60, 0, 0]],
    ["mon=.5h tue=half an hour; wed=1 hour and 30 minutes", [30, 30, 90, 0, 0, 0, 0]],
    ["mon=three hours and thu, fri=1:30", [180, 0, 0, 90, 90, 0, 0]],
  ])("reads %s", (typed, week) => expect(readWeek(typed).map(freeMinutes)).toEqual(week));

  it.each([
    ["mon-fri=07:00-08:00+18:00-20:00 sat=3h", "mon-fri=07:00-08:00+18:00-20:00 sat=3h"],
    ["mon=18-20, 7am – 8am", "mon=07:00-08:00+18:00-20:00"],
    ["mon=6-8pm tue=11-1pm wed=9-17", "mon=18:00-20:00 tue=11:00-13:00 wed=09:00-17:00"],
    ["mon=12-2pm tue=12:30-13:00", "mon=12:00-14:00 tue=12:30-13:00"],
    ["fri=22:00-00:00 sat=10 to midnight", "fri,sat=22:00-24:00"],
    ["mon=18:00-20:00+19:00-21:00", "mon=18:00-21:00"],
    ["19:00-21:00", "mon-sun=19:00-21:00"],
  ])("reads the hours %s", (typed, week) => expect(formatWeek(readWeek(typed))).toBe(week));

  it.each([
    ["mon=18:00", "ambiguous"],
    ["mon=6-8", "could be"],
    ["mon=22:00-01:00", "does not end after"],
    ["mon=1h+18:00-20:00", "not DAYS=TIME"],
    ["mon=1h funday=2h", '"funday" is not a day'],
    ["mon", "not DAYS=TIME"],
    ["mon=-1h", "not DAYS=TIME"],
    ["t=1h", "not a day"],
    ["sat=3", "needs a unit"],
    ["sat=25h", "more than a day"],
    ["daily=0", "no time"],
  ])("refuses %s", (typed, cause) => expect(() => readWeek(typed)).toThrow(cause));

  it("reads back any week that it writes", () => {
    const amount = fc.integer({ min: 1, max: 1440 }).map((minutes) => [{ minutes }]);
    const hours = fc
      .uniqueArray(fc.integer({ min: 0, max: 1440 }))
      .map((times) =>
        times
          .toSorted((a, b) => a - b)
          .flatMap((end, at, all) =>
            at % 2 ? { start: all[at - 1], minutes: end - all[at - 1] } : [],
          ),
      );
    const week = fc
      .array(fc.oneof(fc.constant([]), fc.constant([{ minutes: 90 }]), amount, hours), {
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
