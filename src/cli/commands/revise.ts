import { type Command, Option } from "commander";
import type { Revision } from "../../app/planning.ts";
import { planView } from "../../app/views.ts";
import { planId } from "../arguments.ts";
import type { Context, OpenContext } from "../context.ts";
import { hanging, type Screen, stack } from "../render/layout.ts";
import { describeUsage } from "../render/request.ts";
import { renderRevision } from "../render/revision.ts";
import { confirm, requireConsent } from "../terminal/prompts.ts";

interface Flags {
  by?: string;
  memory: boolean;
  yes?: true;
  undo?: true;
}

export function addReviseCommand(program: Command, open: OpenContext): void {
  program
    .command("revise")
    .description("replan the open work, and show the difference")
    .argument("<plan>", "a plan's number", planId)
    .argument("[note...]", "what has happened, or what should change")
    .option("--by <date>", 'a new deadline, or "none"')
    .option("--no-memory", "send no facts or earlier plans")
    .option("-y, --yes", "apply it without asking")
    .addOption(new Option("--undo", "go back to before the last revision").conflicts("by"))
    .action(async (id: number, words: string[], flags: Flags) =>
      revise(await open(), id, words, flags),
    );
}

async function revise(context: Context, id: number, words: string[], flags: Flags): Promise<void> {
  const { workspace, terminal, run } = context;
  const { revisePlan, undoRevision } = await import("../../app/planning.ts");
  const report = (revision: Revision, verdict: string, wasShown = false): void => {
    const render = (screen: Screen): string[] =>
      stack(wasShown ? [] : renderRevision(screen, revision), hanging(screen, "", verdict));
    if (context.flags.json) terminal.aside(render);
    context.output(() => planView(revision), render);
  };
  if (flags.undo)
    return report(await undoRevision(workspace, id, run), `Plan ${id} is back as it was.`);

  requireConsent("A revision", flags.yes);
  await context.settings();
  const approve = async (preview: Revision): Promise<boolean> => {
    terminal.stopSpinner();
    terminal.aside((screen) => [...renderRevision(screen, preview), ""]);
    return confirm(context, "Apply this revision?");
  };
  const started = Date.now();
  const revision = await revisePlan(workspace, id, {
    ...run,
    note: words.length > 0 ? terminal.redact(words.join(" ")) : undefined,
    by: flags.by,
    memory: flags.memory,
    approve: flags.yes ? undefined : approve,
  });
  terminal.stopSpinner();
  if (revision.applied)
    report(revision, `Revised. To go back: task-helper revise ${id} --undo`, !flags.yes);
  else if (revision.differences.length > 0) report(revision, `Plan ${id} was left as it is.`, true);
  else report(revision, "Nothing changed: the revision is the same as the plan.");
  if (context.flags.verbose)
    terminal.notice(describeUsage(revision.spent ?? {}, Date.now() - started));
}
