import { hostname } from "node:os";
import { readHistory } from "../history/plans.ts";
import { digest } from "../json.ts";
import { asText, toMarkdown } from "../plan/markdown.ts";
import { isActive, type Plan, refOf } from "../plan/plan.ts";
import type { RunOptions } from "../progress.ts";
import { toGantt } from "../schedule/export/gantt.ts";
import { plainText } from "../text.ts";
import { type Agenda, agendaOf } from "./agenda.ts";
import type { Workspace } from "./workspace.ts";

export const FORMATS = ["md", "ics", "csv", "mermaid"] as const;
/** Markdown checklists, iCalendar, CSV for Todoist, or a Mermaid Gantt chart. */
export type Format = (typeof FORMATS)[number];

/** One plan, or every active one, as the text of a file. */
export async function exportPlans(
  workspace: Workspace,
  id: number | undefined,
  format: Format,
  options: RunOptions,
): Promise<{ text: string; plans: Plan[]; agenda: Agenda }> {
  const today = workspace.today();
  const history = readHistory(workspace.stores.history, today, options);
  const plans = id === undefined ? history.current().filter(isActive) : [history.get(id)];
  const agenda = await agendaOf(workspace, history.current(), options);
  return { text: await write(workspace, plans, agenda, format), plans, agenda };
}

async function write(
  workspace: Workspace,
  plans: Plan[],
  agenda: Agenda,
  format: Format,
): Promise<string> {
  switch (format) {
    case "md":
      return plans.map((plan) => `${markdownOf(plan, agenda)}\n`).join("\n");
    case "mermaid":
      return toGantt(plans, agenda);
    case "csv":
      return (await import("../schedule/export/todoist.ts")).toTodoist(plans, agenda);
    case "ics": {
      const { toCalendar } = await import("../schedule/export/calendar.ts");
      // A plan that we did not make has no uid, and reading never writes, so its place stands in.
      const keyOf = ({ uid, id, timestamp }: Plan): string => {
        const origin = uid ?? [hostname(), workspace.stores.history.path, timestamp];
        return digest([origin, id, workspace.scope]).slice(0, 32);
      };
      return toCalendar(plans, agenda, { keyOf, timestamp: workspace.timestamp() });
    }
  }
}

function markdownOf(plan: Plan, { slotsOf }: Agenda): string {
  if (!plan.steps) return `# ${asText(plan.goal)}\n\n${plainText(plan.plan).trim()}`;
  return toMarkdown(plan, (step) => slotsOf(refOf(plan, step))[0]?.date);
}
