import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { addDays, longDay } from "../../src/time/day.ts";
import { deadlineIn, readDay } from "../../src/time/typed-day.ts";

const FRIDAY = "2026-12-25";

describe("a typed date", () => {
  it.each([
    ["2027-03-14", "2027-03-14"],
    [" 2027/3/4 ", "2027-03-04"],
    ["14 March", "2027-03-14"],
    ["by March 14th", "2027-03-14"],
    ["14/03/2027", "2027-03-14"],
    ["3/14/27", "2027-03-14"],
    ["14.3.", "2027-03-14"],
    ["03/03/2027", "2027-03-03"],
    ["today", FRIDAY],
    ["tomorrow", "2026-12-26"],
    ["monday", "2026-12-28"],
    ["next friday", "2027-01-01"],
    ["in 6 weeks", "2027-02-05"],
    ["in two months", "2027-02-25"],
    ["February", "2027-02-28"],
    ["end of March", "2027-03-31"],
    ["end of the month", "2026-12-31"],
    ["December", "2026-12-31"],
    ["next month", "2027-01-31"],
    ["end of next week", "2027-01-03"],
    ["next week", "2027-01-01"],
  ])("%s is %s", (typed, day) => expect(readDay(typed, FRIDAY)).toBe(day));

  it.each([
    ["03/04/2027", "Saturday 3 April 2027 or Thursday 4 March 2027"],
    ["3.4.", "could be"],
    ["2027-02-30", "not a date"],
    ["30 February", "not a date"],
    ["friday or so", "not a date"],
    ["", "not a date"],
    ["Mon 14 March", "not a date"],
    ["5pm", "not a date"],
    ["last friday", "in the past"],
    ["2026-12-24", "in the past"],
  ])("%j is refused", (typed, cause) => expect(() => readDay(typed, FRIDAY)).toThrow(cause));

  it("keeps a month after 31 January in February", () => {
    expect(readDay("in 1 month", "2027-01-31")).toBe("2027-02-28");
  });

  it("reads back every date that it prints", () => {
    const property = fc.property(fc.nat(3000), (days) => {
      const day = addDays(FRIDAY, days);
      expect(readDay(longDay(day), FRIDAY)).toBe(day);
    });
    fc.assert(property, { seed: 1 });
  });
});

describe("a deadline in a goal", () => {
  it.each([
    ["move house in six weeks", "2027-02-05"],
    ["Finish the report by Monday", "2026-12-28"],
    ["Run a 10k on 14 March", "2027-03-14"],
    ["Run 5k in 30 minutes", undefined],
    ["Go swimming on Monday evenings", undefined],
    ["Write about the landing on 20 July 1969", undefined],
    ["Buy a present for May", undefined],
    ["Plan 3 days in Rome", undefined],
    ["Draft by 1 March and submit by 1 April", "2027-04-01"],
    ["Start a bakery by the end of March", "2027-03-31"],
    ["Train for the October marathon, starting on 1 March", undefined],
    ["Extend our runway by 6 months", undefined],
    ["Pay off the loan I took on 3 March", undefined],
    ["Reply to every email within 2 days", undefined],
    ["Read the book by April Henry", undefined],
  ])("%s: %s", (goal, day) => expect(deadlineIn(goal, FRIDAY)).toBe(day));
});
