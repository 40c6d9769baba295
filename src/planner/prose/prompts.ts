// A small model plans best when asked a plain question and left to answer with a list. For a job, a
// schema, a sample plan, a count of steps or an outline first makes it leave out steps that matter.
import type { OutlineStep } from "../../formats/import/outline.ts";
import type { Message } from "../../model/model.ts";
import { counted } from "../../text.ts";
import { daysBetween, longDay } from "../../time/day.ts";
import { duration } from "../../time/duration.ts";
import type { Answer, Checked, Question } from "../ask.ts";
import { type Brief, describeNotes } from "../brief.ts";
import { chained, checkDraft, type Draft, type Outline } from "../draft.ts";
import { isListOver, joined, leftOutOf, stepsIn, titlesIn } from "./list.ts";
import { withRoutines } from "./practice.ts";
import { timed, type Unlinked, withEvent } from "./timing.ts";

const JOB = `What are all the steps, from start to finish? Be thorough and specific: include what to check, get and prepare beforehand, and the steps that people forget.`;
// Asked for all of an event at once, it nests lists, or never gets to the day.
const EVENT = `What are the 6 main steps to take in the days before it, in order?`;
// With no count of steps, it skips the preparation and adds stages without end.
const PRACTICE = `Write my plan in 8 steps: four to prepare and learn the technique, three stages of regular sessions that build up, and one to test that I have reached my goal.`;
/** With no sample, it takes the words of that task for titles, and gives a week to buying shoes. */
const SAMPLE_PRACTICE: Message[] = [
  { role: "user", text: `My goal: Learn to draw faces.\n${PRACTICE}` },
  {
    role: "model",
    text: `1. **Buy a sketchbook and pencils** (45 minutes): Get HB, 2B and 6B pencils and a kneaded eraser.
2. **Choose a beginner's course** (30 minutes): Pick one that teaches the Loomis method, and fix your practice days.
3. **Learn the basic technique** (1 hour): Hold the pencil loosely, draw from the shoulder, start with a ball and a jaw, and put the eyes halfway down.
4. **Record where you start** (30 minutes): Keep a first portrait, to track your progress against.
5. **Stage 1: Shapes and proportions** (20 minutes): Warm up with circles, then draw ten quick heads from photos, 3 times a week.
6. **Stage 2: Features and shading** (30 minutes): Drill eyes, noses and mouths, and review your mistakes, 4 times a week.
7. **Stage 3: Whole portraits** (45 minutes): Practise from life against the clock, and work on your weak spots, 4 times a week.
8. **Test yourself** (2 hours): Do a whole portrait with no help, and compare it with your first.`,
  },
];
const THE_DAY = {
  task: "Now the day itself, in the same form. Steps 1 and 2 are getting ready, and step 3 is the event itself.",
  steps: 3,
};
/** It is put in words, as a model copies a sample line. */
const LINE = "the action in bold, the time it takes in brackets, and one short sentence";
/** With no grammar, a small model gives a third of its lists no times. */
const LIST = {
  temperature: 0,
  replyStart: "1. **",
  grammar: String.raw`root ::= step ("\n"+ [0-9]+ ". **" step)* ("\n"+ farewell?)?
step ::= [^*\n(\[]+ "** (" [1-9] [0-9]* ("-" [0-9]+)? " " unit "s"? "): " [^\n(\[* ] [^\n]*
unit ::= "second" | "minute" | "hour" | "day" | "week" | "month"
farewell ::= [^0-9\n *#-] [^\n]*`,
};
/** Asked for "the language of my goal", Granite planned 7 of 10 goals such as "Learn Spanish" in that tongue. */
const ENGLISH_NAME =
  /\b(?:Arabic|Chinese|Czech|Dutch|French|German|Greek|Hindi|Italian|Japanese|Korean|Polish|Portuguese|Russian|Spanish|Swedish|Turkish)\b/i;
const NO_LIST = { problems: ["there is no numbered list of steps"] };

export function stepsQuestion(brief: Brief, outline?: Outline): Question<Draft> {
  if (outline?.needsPractice) {
    const check = (items: OutlineStep[]): Checked<Draft> => {
      const steps = withRoutines(items, brief);
      // The last step is the test of the goal, which an event is.
      const { eventDay } = outline;
      const isEvent = eventDay && !steps.at(-1)!.repeat;
      return drafted(
        isEvent ? withEvent(steps.slice(0, -1), steps.slice(-1), eventDay) : steps,
        brief,
      );
    };
    return listQuestion("steps", brief, PRACTICE, check, SAMPLE_PRACTICE);
  }
  // Told a job's deadline, a model pads the list with steps such as "Prepare for Sunday".
  const [told, task] = outline?.eventDay ? [brief, EVENT] : [{ ...brief, deadline: null }, JOB];
  return listQuestion("steps", told, task, (items) =>
    drafted(timed(joined(items), outline?.waitsOnNature), brief),
  );
}

/** The second half of an event's plan, which is held back until its day. */
export function dayQuestion(
  brief: Brief,
  { eventDay, needsPractice }: Outline,
  { value: draft, messages }: Answer<Draft>,
): Question<Draft> | undefined {
  if (!eventDay || needsPractice) return undefined;
  const asked: Message[] = [...messages, { role: "user", text: THE_DAY.task }];
  return {
    stage: "review",
    request: { system: "", messages: asked, ...LIST },
    isEnough: (reply) => isListOver(reply) || reply.includes(`\n${THE_DAY.steps + 1}.`),
    read(reply) {
      const sameDay = timed(stepsIn(reply).slice(0, THE_DAY.steps));
      if (sameDay.length === 0) return NO_LIST;
      const before = draft.steps.filter(({ title }) => !sameDay.some((s) => s.title === title));
      return drafted(withEvent(before, sameDay, eventDay), brief);
    },
  };
}

function drafted(steps: Unlinked[], { deadline, today }: Brief): Checked<Draft> {
  return checkDraft({ deadline: deadline ?? undefined, steps: chained(steps) }, today);
}

/** A question about the goal whose answer is a list of steps. */
export function listQuestion(
  stage: Question<Draft>["stage"],
  brief: Brief,
  task: string,
  check: (items: OutlineStep[]) => Checked<Draft>,
  sample: Message[] = [],
): Question<Draft> {
  const { goal, notes, memory, persona = "" } = brief;
  const language = ENGLISH_NAME.test(goal) ? "English" : "the language that I wrote my goal in";
  // A fact is heeded only when it is the last thing that the model reads.
  const text = [
    notes && describeNotes(notes),
    `My goal: ${goal.replace(/[^.!?。]$/, "$&.")}`,
    describeTime(brief),
    `${task} Answer in ${language}, with a numbered list. Write each step on one line: ${LINE}.`,
    memory && `${memory}\nEvery step must suit that.`,
  ]
    .filter(Boolean)
    .join("\n");
  return {
    stage,
    request: {
      system: persona,
      messages: [...sample, { role: "user", text }],
      ...LIST,
    },
    titlesIn,
    isEnough: isListOver,
    leftOutOf,
    read(reply) {
      const items = stepsIn(reply);
      return items.length > 0 ? check(items) : NO_LIST;
    },
  };
}

/** With no deadline, talk of time only leads a small model to write a timetable. */
function describeTime({ deadline, today, freeMinutes }: Brief): string | undefined {
  if (!deadline || deadline < today) return undefined;
  const days = counted(daysBetween(today, deadline), "day");
  return `It is due in ${days}, on ${longDay(deadline)}, and I have ${duration(freeMinutes)} free, but need not use it all.`;
}
