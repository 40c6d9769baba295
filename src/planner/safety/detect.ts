// Finds a job's hazards. A small model cannot be asked whether a job is dangerous, but it can say what
// the job involves. Words suggest a hazard, and a question confirms it.
import { TaskHelperError } from "../../errors.ts";
import { clip, oneLine } from "../../text.ts";
import { type Interview, type Question, yesOrNo } from "../ask.ts";
import { type Hazard, HAZARDS } from "./hazards.ts";

const HANDS_ON = "hands-on work on a house, garden, vehicle or machine";
/** Models differ in how firmly they say No. The answer about this shows what a sure one is. */
const IRRELEVANT = "ballet";
/** A No to hands-on work leaves a job with no precaution at all, so it must be this much firmer. */
const TO_END_THE_CHECK = 1.2;
const LONGEST_JOB = 1500;
const LONGEST_DESCRIPTION = 330;
/** With no word to go by, a model says Yes to too many. */
const MOST_GUESSES = 2;

export async function hazardsOf(job: string, talk: Interview): Promise<Hazard[]> {
  const odds = new Map<Hazard, number>();
  /** Asks about each hazard, and gives those over the bar, the likeliest first. */
  const over = async (bar: number, hazards: Hazard[]): Promise<Hazard[]> => {
    for (const hazard of hazards) odds.set(hazard, await oddsOf(job, hazard.involves, talk));
    return hazards
      .filter((hazard) => odds.get(hazard)! > bar)
      .toSorted((a, b) => odds.get(b)! - odds.get(a)!);
  };
  const handsOn = await oddsOf(job, HANDS_ON, talk);
  // A missing precaution is the worse mistake, so a No counts only if it is half as firm as a sure one.
  const firmNo = Number.isFinite(handsOn)
    ? Math.min(await oddsOf(job, IRRELEVANT, talk), 0) / 2
    : -Infinity;
  const named = suggestedBy(job);
  const confirmed = await over(firmNo, named);
  // A model may call felling a tree no hands-on work, and still say that it cuts a tree.
  const hasYes = confirmed.some((hazard) => odds.get(hazard)! > 0);
  if (handsOn < firmNo * TO_END_THE_CHECK && !hasYes) return [];

  // "The coil above the door has snapped" names nothing, but the model's own words do.
  const { value: description } = await talk.ask(descriptionQuestion(job));
  const described = suggestedBy(description).filter((hazard) => !named.includes(hazard));
  const found = [...confirmed, ...(await over(confirmed.length > 0 ? 0 : firmNo, described))];
  // A bare No, from a server that gives no odds, is too often wrong to spare the questions above.
  if (handsOn === -Infinity) return found;
  const likely = confirmed.length > 0 ? found : [...named, ...found];
  if (found.some((hazard) => odds.get(hazard)! >= -firmNo)) return likely;
  const others = HAZARDS.filter((hazard) => !hazard.needsCue && !odds.has(hazard));
  return [...likely, ...(await over(0, others)).slice(0, MOST_GUESSES)];
}

/** The log-odds that a job involves an activity. A model that cannot say has its plan refused. */
export async function oddsOf(job: string, activity: string, talk: Interview): Promise<number> {
  const { value } = await talk.ask(yesOrNo("safety", about(job, `Does it involve ${activity}?`)));
  if (value !== undefined) return value;
  throw new TaskHelperError(
    "model",
    `For safety, these steps are refused: ${talk.spent().model} could not say what the job involves.`,
    "Nothing was saved. Use a larger model, or `import` steps from a source that you trust.",
    { remedy: "other-model" },
  );
}

const suggestedBy = (words: string): Hazard[] => HAZARDS.filter(({ cues }) => cues.test(words));

const about = (job: string, question: string): string =>
  `The job: "${clip(oneLine(job), LONGEST_JOB)}"\n${question}`;

function descriptionQuestion(job: string): Question<string> {
  const text = about(
    job,
    "In one English sentence, say plainly what this job is, its main tools and its main danger.",
  );
  return {
    stage: "safety",
    request: {
      system: "",
      messages: [{ role: "user", text }],
      temperature: 0,
      replyStart: "The job is",
    },
    isEnough: (reply) => /\S\n/.test(reply) || reply.length > LONGEST_DESCRIPTION,
    read: (value) => ({ value }),
  };
}
