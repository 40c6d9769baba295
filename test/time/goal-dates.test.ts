import { describe, expect, it } from "vitest";
import { datesIn } from "../../src/time/goal-dates.ts";

const MONDAY = "2027-01-04";

describe("the dates in a goal", () => {
  it.each([
    ["move house in six weeks", "2027-02-15"],
    ["Learn to drive in three months.", "2027-04-04"],
    ["Paint the fence by the end of feb", "2027-02-28"],
    ["Learn to juggle within 30 days", "2027-02-03"],
    ["Run a 5k in the next 8 weeks", "2027-03-01"],
    ["Learn how to swim by June", "2027-06-30"],
    ["Study for the bar exam on July 27", "2027-07-27"],
    ["Read 12 books in 6 months", "2027-07-04"],
    ["Finish the report by Friday", "2027-01-08"],
    ["Finish the report by 5pm on Friday!", "2027-01-08"],
    ["I need to finish my thesis by March 20, 2027.", "2027-03-20"],
    ["By 20 March, clear out the loft", "2027-03-20"],
    ["Paint the fence before March", "2027-02-28"],
    ["Renew the passport before 20 March", "2027-03-19"],
    ["Get the house painted by the end of March", "2027-03-31"],
    ["Start a bakery by the end of March", "2027-03-31"],
    ["Run a 10k on 14 March", "2027-03-14"],
    ["Cook dinner for eight on Saturday at 7pm", "2027-01-09"],
    ["Prepare for my interview next Thursday", "2027-01-14"],
    ["Essay due in 2 weeks", "2027-01-18"],
    ["File the tax return (deadline: 31 January)", "2027-01-31"],
    ["Move house by 27 February. We have two cats.", "2027-02-27"],
    ["Draft by 1 March and submit by 1 April", "2027-04-01"],
  ])("%s is due on %s", (goal, deadline) => expect(datesIn(goal, MONDAY)).toEqual({ deadline }));

  it.each([
    ["Start my new diet in 2 weeks", "2027-01-18"],
    ["Begin piano lessons on Friday", "2027-01-08"],
    ["Start running in March", "2027-03-01"],
    ["Learn Spanish starting next week", "2027-01-11"],
    ["Meditate daily from tomorrow", "2027-01-05"],
    ["Train for the October marathon, starting on 1 March", "2027-03-01"],
  ])("%s starts on %s", (goal, start) => expect(datesIn(goal, MONDAY)).toEqual({ start }));

  it("can be both a start and a deadline", () => {
    expect(datesIn("Train for a 10k by 14 March, starting next week", MONDAY)).toEqual({
      start: "2027-01-11",
      deadline: "2027-03-14",
    });
  });

  it.each([
    "Improve my 5k time by 2 minutes",
    "Extend our runway by 6 months",
    "Bring the launch forward by a week",
    "Shorten the project by a couple of weeks",
    "Delay the move by 3 wks",
    "Cut costs by 1/3",
    "Raise my GPA by 0.5",
    "Sort the photos by month",
    "Group the sales by weekday",
    "Read the book by April Henry",
    "Learn algebra before the SAT",
    "Make placards before the march",
    "Read Around the World in 80 Days",
    "Spend less than $500 in a month",
    "Cancel the flight on 14 March",
    "Learn songs by The Weekend",
    "watch how to lose a guy in 10 days",
    "Clean the attic for the first time in 5 years",
    "Call the friends I haven't seen in 3 years",
    "Go running 3 times in a week",
    "Run 50 km in a week",
    "Run 5k in 30 minutes",
    "See Rome in 3 days",
    "Start a business in six months",
    "Return the shoes bought on 20 December",
    "Return the shoes bought on 20 June",
    "Pay off the loan I took on 3 March",
    "Pay the rent due 1 January",
    "Write about the landing on 20 July 1969",
    "Write an essay on 7 October",
    "Delete the emails from before March",
    "Archive the photos taken before March",
    "Renew my passport, which expires in 6 months",
    "Prepare for the new job starting on 1 March",
    "Go swimming on Monday evenings",
    "Go to the gym on Tuesday, Thursday and Saturday",
    "Reply to every email within 2 days",
    "Send the weekly report by Friday",
    "Book the venue by 1 March, then plan the wedding",
    "Finish the report by Monday",
    "Finish the report by 03/04/2027",
    "Buy a present for May",
    "Walk the Camino in 30 days",
    "Dispute the charge on 15 July",
    "Organise the photos from the trip on 3 May",
    "Delete old files before March",
    "Build a better tomorrow",
    "Reply to customers within 2 days",
    "Finish chapter 1 by Friday, and chapter 2 later",
    "Don't spend money before March",
    "Plan 3 days in Rome",
  ])("are none in: %s", (goal) => expect(datesIn(goal, MONDAY)).toEqual({}));
});
