import type { Model, ModelRequest } from "../model/model.ts";
import type { Mode, Plan, Step } from "../plan/plan.ts";
import { brokenDown, lastStepId } from "../plan/revision.ts";
import { notice, type RunOptions } from "../progress.ts";
import { longDay } from "../time/day.ts";
import {
  type Answer,
  followUp,
  type Interview,
  interview,
  type Question,
  repairPrompt,
} from "./ask.ts";
import type { Brief, Query } from "./brief.ts";
import type { Draft, Outline } from "./draft.ts";
import * as jsonPrompts from "./json/prompts.ts";
import * as jsonRevision from "./json/revision.ts";
import { isBetter, review } from "./review.ts";
import { guarded, inOneGo } from "./safety/guard.ts";

// Loaded on first use: only a small model's replies need the reader of Markdown.
const prose = {
  outline: () => import("./prose/outline.ts"),
  prompts: () => import("./prose/prompts.ts"),
  revision: () => import("./prose/revision.ts"),
};

type Spent = ReturnType<Interview["spent"]>;

/** The first request that `makePlan` would send with all that is known of the user. */
export async function firstRequest(
  brief: Brief,
  mode: Mode,
  model: Pick<Model, "compact">,
): Promise<ModelRequest> {
  if (model.compact) return (await prose.prompts()).stepsQuestion(brief).request;
  const { stepsQuestion, outlineQuestion } = jsonPrompts;
  return (mode === "simple" ? stepsQuestion(brief) : outlineQuestion(brief)).request;
}

/** Turns a goal into checked steps: in one request, or by outline, draft and review. */
export async function makePlan(
  brief: Brief,
  mode: Mode,
  model: Model,
  options: RunOptions = {},
): Promise<Draft & Spent & Pick<Plan, "risks">> {
  const talk = interview(model, options);
  const { steps, ...about } = await (model.compact ? smallPlan : largePlan)(brief, mode, talk);
  if (brief.doubtfulDeadline) {
    const none = `"${brief.doubtfulDeadline.words}" was not taken as a deadline.`;
    notice(options, about.deadline ? `Deadline: ${longDay(about.deadline)}.` : none);
  }
  const { model: answeredBy, usage } = talk.spent();
  return { model: answeredBy, ...about, steps: numberFromOne(steps), usage };
}

async function largePlan(
  brief: Brief,
  mode: Mode,
  talk: Interview,
): Promise<Draft & Pick<Plan, "risks">> {
  if (mode === "simple") return (await talk.ask(jsonPrompts.stepsQuestion(brief))).value;
  const { value: outline } = await talk.ask(jsonPrompts.outlineQuestion(brief));
  const answers = await answersTo(outline.questions ?? [], brief);
  const question = jsonPrompts.stepsQuestion({ ...brief, answers }, outline);
  const { value } = await reviewed(question, outline, brief, talk);
  return { ...value, risks: outline.risks };
}

async function smallPlan(given: Brief, mode: Mode, talk: Interview): Promise<Draft> {
  const [proseOutline, prosePrompts] = [await prose.outline(), await prose.prompts()];
  const deadline = given.doubtfulDeadline
    ? await proseOutline.deadlineOf(given, talk)
    : given.deadline;
  const brief = { ...given, deadline };
  const outline = mode === "reasoned" ? await proseOutline.outlineOf(brief, talk) : undefined;
  const question = prosePrompts.stepsQuestion(brief, outline);
  const answer = await (outline ? reviewed(question, outline, brief, talk) : talk.ask(question));
  const theDay = outline && prosePrompts.dayQuestion(brief, outline, answer);
  const { value: draft } = (theDay && (await talk.tryAsking(theDay))) ?? answer;
  if (outline) draft.steps = await proseOutline.withIdleSteps(draft.steps, talk);
  // Notes may hold work of which the goal says nothing.
  const newWork = brief.notes ? titlesOf(draft.steps) : "";
  const lastId = draft.steps.length;
  const steps = await guarded(draft.steps, { newWork, known: [], lastId }, brief, talk);
  return { ...draft, steps: inOneGo(steps, brief) };
}

/** What the review finds goes back to the model once, and the better draft is kept. */
async function reviewed(
  question: Question<Draft>,
  outline: Outline,
  brief: Brief,
  talk: Interview,
): Promise<Answer<Draft>> {
  const first = await talk.ask(question);
  const found = review(first.value, outline, brief);
  if (found.findings.length === 0) return first;
  const again = followUp(question, first.messages, repairPrompt(found.findings, found.calendar));
  const second = await talk.tryAsking({ ...again, stage: "review" });
  return second && isBetter(review(second.value, outline, brief), found) ? second : first;
}

/** Asks what a plan's open work should now be, or what one step of it consists of. */
export async function proposeRevision(
  brief: Brief,
  { plan, step, note }: { plan: Plan; step?: Step | undefined; note?: string | undefined },
  model: Model,
  options: RunOptions = {},
): Promise<{ draft: Draft; spent: Spent }> {
  const prompts = model.compact ? await prose.revision() : jsonRevision;
  const talk = interview(model, options);
  const { value } = await talk.ask(
    step
      ? prompts.breakdownQuestion(brief, plan, step, note)
      : prompts.revisionQuestion(brief, plan, note),
  );
  const draft = step ? { steps: brokenDown(plan, step, value.steps) } : value;
  if (model.compact) {
    const added = draft.steps.filter(({ id }) => id > lastStepId(plan));
    const known = plan.steps?.filter((each) => each !== step) ?? [];
    const newWork = added.length > 0 ? titlesOf(step ? [step, ...added] : added) : "";
    const lastId = Math.max(lastStepId(plan), ...added.map(({ id }) => id));
    draft.steps = await guarded(draft.steps, { newWork, known, lastId }, brief, talk);
  }
  return { draft, spent: talk.spent() };
}

const titlesOf = (steps: Step[]): string => steps.map(({ title }) => title).join("; ");

async function answersTo(questions: Query[], { ask }: Brief): Promise<string> {
  const lines: string[] = [];
  for (const query of questions) {
    const answer = await ask?.(query);
    if (answer) lines.push(`- ${query.question} ${answer}`);
  }
  return lines.join("\n");
}

function numberFromOne(steps: Step[]): Step[] {
  const ids = new Map(steps.map(({ id }, index) => [id, index + 1]));
  return steps.map((step) => ({
    ...step,
    id: ids.get(step.id)!,
    after: step.after.map((id) => ids.get(id)!),
  }));
}
