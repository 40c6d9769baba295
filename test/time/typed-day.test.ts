import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { addDays, longDay } from "../../src/time/day.ts";
import { readDay, readDays, readMoment } from "../../src/time/typed-day.ts";

const FRIDAY = "2026-12-25";
const MONDAY = "2027-01-04";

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
    ["feb", "2027-02-28"],
    ["end of sept", "2027-09-30"],
    ["end of the month", "2026-12-31"],
    ["December", "2026-12-31"],
    ["next month", "2027-01-31"],
    ["end of next week", "2027-01-03"],
    ["next week", "2027-01-01"],
    ["this week", "2026-12-27"],
    ["this weekend", "2026-12-26"],
    ["tonight", FRIDAY],
    ["tues", "2026-12-29"],
    ["Weds.", "2026-12-30"],
    ["the 15th", "2027-01-15"],
    ["friday the 15th", "2027-01-15"],
    ["the 3rd of next month", "2027-01-03"],
    ["the 14th of March", "2027-03-14"],
    ["March the 14th", "2027-03-14"],
    ["march twenty-first", "2027-03-21"],
    ["day after tomorrow", "2026-12-27"],
    ["a week from today", "2027-01-01"],
    ["a week on monday", "2027-01-04"],
    ["two weeks from now", "2027-01-08"],
    ["in a fortnight", "2027-01-08"],
    ["in thirty days", "2027-01-24"],
    ["in 3 weeks' time", "2027-01-15"],
    ["May. 9, 2027", "2027-05-09"],
    ["before March", "2027-02-28"],
    ["before the end of March", "2027-03-31"],
    ["start of March", "2027-03-01"],
    ["mid-March", "2027-03-15"],
    ["１４ March", "2027-03-14"],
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
    ["thursday the 15th", "not a date"],
    ["in 20 minutes", "not a date"],
    ["8-14 feb", "not a date"],
    ["saturday 19:00", "has a time of day"],
    ["tomorrow morning", "has a time of day"],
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

describe("a date that may lie behind", () => {
  it.each([
    ["yesterday", "2027-01-03"],
    ["monday", MONDAY],
    ["tuesday", "2026-12-29"],
    ["last friday", "2027-01-01"],
    ["3 days ago", "2027-01-01"],
    ["day before yesterday", "2027-01-02"],
    ["28 dec", "2026-12-28"],
    ["the 30th", "2026-12-30"],
    ["30/12", "2026-12-30"],
  ])("looking back, %s is %s", (typed, day) =>
    expect(readDay(typed, MONDAY, { direction: "past" })).toBe(day),
  );

  it.each(["tomorrow", "5 jan", "next friday"])("looking back, %s is refused", (typed) =>
    expect(() => readDay(typed, MONDAY, { direction: "past" })).toThrow("in the future"),
  );

  it.each([
    ["28 dec", "2026-12-28"],
    ["14 march", "2027-03-14"],
    ["sunday", "2027-01-10"],
    ["last week", "2026-12-28"],
    ["next week", "2027-01-11"],
    ["february", "2027-02-01"],
  ])("as the first day of a view, %s is %s", (typed, day) =>
    expect(readDay(typed, MONDAY, { direction: "any", edge: "first" })).toBe(day),
  );
});

describe("a date with a time", () => {
  it.each([
    ["saturday", undefined],
    ["saturday 19:00", "19:00"],
    ["sat 7pm", "19:00"],
    ["Sat, 9 Jan at 7.30 p.m.", "19:30"],
    ["7pm on saturday", "19:00"],
    ["saturday evening at 7", "19:00"],
    ["saturday at noon", "12:00"],
    ["2027-01-09T08:15", "08:15"],
  ])("%s is Saturday at %s", (typed, at) =>
    expect(readMoment(typed, MONDAY)).toEqual({ day: "2027-01-09", at }),
  );

  it.each([
    ["saturday at 7", "07:00 or 19:00"],
    ["saturday 25:00", "not a time"],
    ["saturday evening", "not a time"],
    ["saturday 19:00-21:00", "not a"],
    ["2027-01-09T19:00Z", "not a time"],
    ["19:00", "not a date"],
  ])("%s is refused", (typed, cause) => expect(() => readMoment(typed, MONDAY)).toThrow(cause));
});

describe("typed days", () => {
  const read = (typed, today = MONDAY) =>
    readDays(typed, today)
      .map(({ from, to }) => (from === to ? from : `${from}..${to}`))
      .join(" ");

  it.each([
    ["for 3 days", "2027-01-04..2027-01-06"],
    ["the next two weeks", "2027-01-04..2027-01-17"],
    ["in 3 days", "2027-01-07"],
    ["8 feb for a week", "2027-02-08..2027-02-14"],
    ["a week from 8 feb", "2027-02-08..2027-02-14"],
    ["week of 10 feb", "2027-02-08..2027-02-14"],
    ["between 8 and 14 feb", "2027-02-08..2027-02-14"],
    ["the rest of the month", "2027-01-04..2027-01-31"],
    ["today", MONDAY],
    ["2027-02-08", "2027-02-08"],
    ["14-Mar-2027", "2027-03-14"],
    ...[
      "8-14 feb",
      "Feb 8–14, 2027",
      "8th to 14th of February",
      "from 8 feb until 14 feb",
      "8feb-14feb",
      "Monday, 8 Feb - Sunday, 14 Feb",
      "2027-02-08..2027-02-14",
      "2027-02-08 - 2027-02-14",
      "8 feb to sunday",
    ].map((typed) => [typed, "2027-02-08..2027-02-14"]),
    ["28 dec - 6 jan", "2026-12-28..2027-01-06"],
    ["1 feb - 30 nov", "2027-02-01..2027-11-30"],
    ["8-14 feb 2028", "2028-02-08..2028-02-14"],
    ["next week", "2027-01-11..2027-01-17"],
    ["this weekend", "2027-01-09..2027-01-10"],
    ["february", "2027-02-01..2027-02-28"],
    ["fri-mon", "2027-01-08..2027-01-11"],
    ["until friday", "2027-01-04..2027-01-08"],
    ["tue, thu", "2027-01-05 2027-01-07"],
    ["8, 10 and 12-14 feb", "2027-02-08 2027-02-10 2027-02-12..2027-02-14"],
  ])("%s is %s", (typed, days) => expect(read(typed)).toBe(days));

  it("carries a range over the new year", () => {
    expect(read("28 dec - 3 jan", FRIDAY)).toBe("2026-12-28..2027-01-03");
  });

  it.each([
    ["14-8 feb", "before it starts"],
    ["8-14", "not a date"],
    ["8-30 feb", "not a date"],
    ["3/4", "could be"],
    ["1-3 jan", "in the past"],
    ["friday, soon", '"soon" is not a date'],
  ])("%s is refused", (typed, cause) => expect(() => read(typed)).toThrow(cause));

  it("reads back every range that it prints", () => {
    const property = fc.property(fc.nat(1000), fc.nat(400), (ahead, length) => {
      const [from, to] = [addDays(MONDAY, ahead), addDays(MONDAY, ahead + length)];
      expect(readDays(`${longDay(from)} to ${longDay(to)}`, MONDAY)).toEqual([{ from, to }]);
    });
    fc.assert(property, { seed: 1 });
  });
});
