import type { Command } from "commander";
import { listPlans, showPlan } from "../../app/plans.ts";
import { countFrom, planId } from "../arguments.ts";
import type { Context, OpenContext } from "../context.ts";
import { renderHistory } from "../render/history.ts";
import { describeUsage } from "../render/request.ts";
import { renderTimeline } from "../render/timeline.ts";
import { archivedNotice } from "../render/trouble.ts";
import { printPlan } from "./plan.ts";

const NO_PLANS = 'No plans yet. Make one: task-helper "Train for a 10k"';

interface HistoryFlags {
  limit: number;
  all?: true;
}

interface ShowFlags {
  timeline?: true;
}

export function addHistoryCommands(program: Command, open: OpenContext): void {
  program
    .command("history")
    .description("list the latest plans, newest first")
    .argument("[words...]", "only plans that have these words, best first")
    .option("--limit <n>", "how many", countFrom(1), 5)
    .option("--all", "list every plan")
    .action(async (words: string[], flags: HistoryFlags) =>
      history(await open(), words.join(" "), flags),
    );
  program
    .command("show")
    .description("print one plan, the latest by default")
    .argument("[plan]", "a plan's number", planId)
    .option("--timeline", "draw the open steps across the weeks")
    .action(async (id: number | undefined, flags: ShowFlags) => show(await open(), id, flags));
}

async function history(
  context: Context,
  words: string,
  { limit, all }: HistoryFlags,
): Promise<void> {
  const { workspace, terminal, run } = context;
  const most = all ? Infinity : limit;
  const { plans, total } = words
    ? (await import("../../app/recall.ts")).searchPlans(workspace, words, most)
    : listPlans(workspace, most, run);
  context.output(
    () => plans,
    (screen) =>
      total > 0
        ? renderHistory(screen, plans, workspace.today())
        : [words ? "No plan matches." : NO_PLANS],
  );
  if (plans.length < total && !context.flags.json) {
    terminal.notice(`${plans.length} of ${total} plans. Add --all for the rest.`);
  }
}

function show(context: Context, id: number | undefined, { timeline }: ShowFlags): void {
  const shown = showPlan(context.workspace, id, context.run);
  if (!shown)
    return context.output(
      () => null,
      () => [NO_PLANS],
    );
  printPlan(context, shown, timeline && renderTimeline);
  if (timeline && shown.plan.archived) context.terminal.notice(archivedNotice(shown.plan.id));
  if (context.flags.verbose && shown.plan.model) context.terminal.notice(describeUsage(shown.plan));
}
