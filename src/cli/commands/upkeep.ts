import type { Command } from "commander";
import { deletePlans, findPlans, repairFiles } from "../../app/plans.ts";
import { counted, oneLine } from "../../text.ts";
import { planIds } from "../arguments.ts";
import type { Context, OpenContext } from "../context.ts";
import { renderHistory } from "../render/history.ts";
import { hanging } from "../render/layout.ts";
import { confirm, requireConsent } from "../terminal/prompts.ts";

export function addUpkeepCommands(program: Command, open: OpenContext): void {
  program
    .command("delete")
    .description("remove plans for good, from backups too")
    .argument("<plan...>", "plan numbers", planIds)
    .option("-y, --yes", "do not ask")
    .action(async (ids: number[], { yes }: { yes?: true }) => remove(await open(), ids, yes));
  program
    .command("repair")
    .description("salvage a damaged file, keeping the original")
    .action(async () => repair(await open()));
}

async function remove(context: Context, ids: number[], yes: boolean | undefined): Promise<void> {
  const { workspace, terminal, run } = context;
  const plans = findPlans(workspace, ids);
  requireConsent("Deleting", yes);
  if (!yes) {
    terminal.aside((screen) => renderHistory(screen, plans, workspace.today()));
    if (!(await confirm(context, `Delete ${counted(plans.length, "plan")} for good?`))) {
      return context.output(
        () => [],
        () => ["Nothing was deleted."],
      );
    }
  }
  const deleted = await deletePlans(workspace, ids, run);
  context.output(
    () => deleted.map(({ id, goal }) => ({ id, goal })),
    (screen) => deleted.flatMap(({ id, goal }) => hanging(screen, `Deleted plan ${id}: `, goal)),
  );
}

async function repair({ workspace, run, output }: Context): Promise<void> {
  const repairs = await repairFiles(workspace, run);
  const repaired = repairs.filter(({ original }) => original);
  const lines = repaired.flatMap((each) => [
    `Recovered ${counted(each.recovered, each === repairs[0] ? "plan" : "item")} in ${each.path}`,
    ...(each.broken
      ? [`${each.broken} more could not be read; copy what you need from the original.`]
      : []),
    ...(each.renumbered ?? []).map(
      ({ id, was }) =>
        `Two had the id ${was}, so one is now ${id}. If they are versions of one, remove either.`,
    ),
    `The original is kept as ${each.original}`,
  ]);
  output(
    () => repaired,
    () => (lines.length > 0 ? lines.map(oneLine) : ["Nothing needs repair."]),
  );
}
