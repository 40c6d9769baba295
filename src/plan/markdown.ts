import { counted, oneLine } from "../text.ts";
import { duration } from "../time/duration.ts";
import { byPhase, type Plan, type Step } from "./plan.ts";

type Content = Pick<Plan, "goal" | "deadline" | "summary" | "assumptions" | "risks" | "steps">;

/** A plan as a Markdown checklist. `dayOf` adds the day that a step is planned for. */
export function toMarkdown(plan: Content, dayOf?: (step: Step) => string | undefined): string {
  const { goal, summary, deadline, assumptions = [], risks = [], steps = [] } = plan;
  const phases = byPhase(steps).flatMap(({ name, steps: inPhase }) => [
    name && `## ${asText(name)}`,
    inPhase.map((step) => item(step, dayOf?.(step))).join("\n"),
  ]);
  return [
    `# ${asText(goal)}`,
    summary && asText(summary),
    deadline && `Due ${deadline}.`,
    ...phases,
    list("Assumed", assumptions),
    list("Risks", risks),
  ]
    .filter(Boolean)
    .join("\n\n");
}

const LABELS = /^(?:- \[[ x]\]|## (?:Assumed|Risks)$|Due [\d-]+\.$)| \(\d+[hm][^()\n]*\)$/gm;

/** Without the words that `toMarkdown` gives every plan, which would match any search for them. */
export function withoutLabels(markdown: string): string {
  return markdown.replace(LABELS, "");
}

function item({ title, minutes, status, detail, waitDays, on }: Step, day?: string): string {
  const facts = [
    duration(minutes),
    waitDays && `after a wait of ${counted(waitDays, "day")}`,
    on ? `fixed on ${on}` : day,
    status === "skipped" && "skipped",
  ];
  const box = status === "open" ? "[ ]" : "[x]";
  const line = `- ${box} ${asText(title)} (${facts.filter(Boolean).join(", ")})`;
  return detail ? `${line}\n  ${asText(detail)}` : line;
}

function list(heading: string, items: string[]): string {
  if (items.length === 0) return "";
  return `## ${heading}\n\n${items.map((text) => `- ${asText(text)}`).join("\n")}`;
}

/** Text that Markdown shows as it is: no links, images, HTML, emphasis or new blocks. */
export function asText(text: string): string {
  return oneLine(text)
    .replace(/[\\`*_[\]<>~|]|&(?=#?\w+;)|^[#+=-]|#$/g, "\\$&")
    .replace(/^(\d+)([.)])(?= |$)/, "$1\\$2");
}
