import type { Model, ModelRequest } from "../model/model.ts";
import type { Mode, Plan, Step } from "../plan/plan.ts";
import { brokenDown } from "../plan/revision.ts";
import type { RunOptions } from "../progress.ts";
import {
  type Answer,
  followUp,
  type Interview,
  interview,
  type Question,
  repairPrompt,
} from "./ask.ts";
import type { Brief } from "./brief.ts";
import type { Draft, Outline } from "./draft.ts";
import * as jsonPrompts from "./json/prompts.ts";
import * as jsonRevision from "./json/revision.ts";
import * as prosePrompts from "./prose/prompts.ts";
import * as proseRevision from "./prose/revision.ts";
import { isBetter, review } from "./review.ts";

/** The planner's questions, worded for one class of model. */
interface Style {
  outline: (brief: Brief) => Question<Outline>;
  steps: (brief: Brief, outline?: Outline) => Question<Draft>;
  /** The day of an event, where that is asked for apart from what comes before it. */
  day?: (brief: Brief, outline: Outline, to: Answer<Draft>) => Question<Draft> | undefined;
  revision: (brief: Brief, plan: Plan, note?: string) => Question<Draft>;
  breakdown: (brief: Brief, plan: Plan, step: Step, note?: string) => Question<Draft>;
}

const PROSE: Style = {
  outline: prosePrompts.outlineQuestion,
  steps: prosePrompts.stepsQuestion,
  day: prosePrompts.dayQuestion,
  revision: proseRevision.revisionQuestion,
  breakdown: proseRevision.breakdownQuestion,
};

const SCHEMA: Style = {
  outline: jsonPrompts.outlineQuestion,
  steps: jsonPrompts.stepsQuestion,
  revision: jsonRevision.revisionQuestion,
  breakdown: jsonRevision.breakdownQuestion,
};

type Spent = ReturnType<Interview["spent"]>;

const styleFor = ({ compact }: Pick<Model, "compact">): Style => (compact ? PROSE : SCHEMA);

/** The request that `makePlan` would send first. */
export function firstRequest(
  brief: Brief,
  mode: Mode,
  model: Pick<Model, "compact">,
): ModelRequest {
  const style = styleFor(model);
  return (mode === "simple" ? style.steps(brief) : style.outline(brief)).request;
}

/** Turns a goal into checked steps: in one request, or by outline, draft and review. */
export async function makePlan(
  brief: Brief,
  mode: Mode,
  model: Model,
  options: RunOptions = {},
): Promise<Draft & Spent & Pick<Plan, "risks">> {
  const style = styleFor(model);
  const talk = interview(model, options);
  const outline = mode === "reasoned" ? (await talk.ask(style.outline(brief))).value : undefined;
  const question = style.steps(brief, outline);
  let draft = await talk.ask(question);

  if (outline) {
    const expected = { ...outline, hasEvent: outline.hasEvent && !style.day };
    const found = review(draft.value, expected, brief);
    if (found.findings.length > 0) {
      const again = followUp(question, draft.messages, repairPrompt(found.findings));
      const second = await talk.tryAsking({ ...again, stage: "review" });
      if (second && isBetter(review(second.value, expected, brief), found)) draft = second;
    }
    const aboutTheDay = style.day?.(brief, outline, draft);
    if (aboutTheDay) draft = (await talk.tryAsking(aboutTheDay)) ?? draft;
  }

  const { model: answeredBy, usage } = talk.spent();
  const { steps, ...about } = draft.value;
  return {
    model: answeredBy,
    ...about,
    ...(outline?.risks && { risks: outline.risks }),
    steps: numberFromOne(steps),
    usage,
  };
}

/** Asks what a plan's open work should now be, or what one step of it consists of. */
export async function proposeRevision(
  brief: Brief,
  { plan, step, note }: { plan: Plan; step?: Step | undefined; note?: string | undefined },
  model: Model,
  options: RunOptions = {},
): Promise<{ draft: Draft; spent: Spent }> {
  const style = styleFor(model);
  const talk = interview(model, options);
  const { value } = await talk.ask(
    step ? style.breakdown(brief, plan, step, note) : style.revision(brief, plan, note),
  );
  const draft = step ? { steps: brokenDown(plan, step, value.steps) } : value;
  return { draft, spent: talk.spent() };
}

function numberFromOne(steps: Step[]): Step[] {
  const ids = new Map(steps.map(({ id }, index) => [id, index + 1]));
  return steps.map((step) => ({
    ...step,
    id: ids.get(step.id)!,
    after: step.after.map((id) => ids.get(id)!),
  }));
}
