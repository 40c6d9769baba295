import { entry } from "./entries.ts";

const step = (title, minutes, fields = {}) => ({ title, minutes, ...fields });
const WORKDAYS = ["mon", "tue", "wed", "thu", "fri"];

/** Seven ordinary plans, made on Monday 4 January 2027. */
export const LIFE = [
  entry(
    1,
    [
      step("Get three quotes from removal firms", 45, { days: WORKDAYS }),
      step("Book the van", 20, { waitDays: 3, days: WORKDAYS }),
      step("Clear out the loft", 180, { after: [] }),
      step("Take things to the charity shop", 60),
      step("Tell the bank and the council", 45, { after: [], daysBefore: 21 }),
      step("Pack the books", 90, { after: [4], daysBefore: 21 }),
      step("Pack the clothes", 90, { daysBefore: 10 }),
      step("Pack the kitchen", 90, { daysBefore: 4 }),
      step("Defrost the freezer", 30, { daysBefore: 1 }),
      step("Pack an overnight bag", 20, { after: [], daysBefore: 1 }),
      step("Moving day", 480, { after: [2, 5, 9, 10], on: "2027-02-27", at: "08:00" }),
      step("Hand back the keys", 30),
    ],
    { goal: "Move house", deadline: "2027-02-27" },
  ),
  entry(
    2,
    [
      ...Array.from({ length: 11 }, (_, at) => step(`Study chapter ${at + 1}`, 90)),
      step("Sit a mock exam", 180),
      step("Go over the mistakes", 30),
      step("Statistics exam", 180, { on: "2027-03-08", at: "09:30" }),
    ],
    { goal: "Pass the statistics exam", deadline: "2027-03-08" },
  ),
  entry(
    3,
    [
      step("Buy running shoes", 45),
      step("Easy run", 30, { repeat: { every: "week", times: 2 } }),
      step("Long run", 60, { after: [1], repeat: { every: "week" }, days: ["sun"] }),
      step("Collect the race number", 30, { after: [], daysBefore: 2 }),
      step("Race day", 80, { after: [2, 3, 4], on: "2027-03-14", at: "10:00" }),
    ],
    { goal: "Run a 10k", deadline: "2027-03-14" },
  ),
  entry(
    4,
    [
      step("Invite the guests", 15),
      step("Choose the menu", 30),
      step("Buy the fish", 45, { daysBefore: 0 }),
      step("Light the oven and cook", 90),
      step("Dinner", 180, { on: "2027-01-09", at: "19:00" }),
      step("Wash up", 30),
    ],
    { goal: "Dinner for six", deadline: "2027-01-09" },
  ),
  entry(5, [step("Meditate", 10, { repeat: { every: "day" } })], { goal: "Meditate daily" }),
  entry(
    6,
    Array.from({ length: 30 }, (_, at) => step(`Read chapter ${at + 1}`, 40)),
    { goal: "Read Middlemarch" },
  ),
  entry(7, [step("Buy a puncture kit", 20), step("Mend the tyre", 45), step("Oil the chain", 15)], {
    goal: "Fix the bike",
  }),
];
