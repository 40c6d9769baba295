import { type Command, Option } from "commander";
import type { Revision } from "../../app/revising.ts";
import type { App } from "../../app/task-helper.ts";
import { planView } from "../../app/views.ts";
import { readRef } from "../../plan/refs.ts";
import { planId } from "../arguments.ts";
import { hanging, type Screen, stack } from "../render/layout.ts";
import { describeUsage } from "../render/request.ts";
import { renderRevision } from "../render/revision.ts";
import type { Setup } from "../setup/setup.ts";
import { requireConsent, type Terminal } from "../terminal/terminal.ts";

interface Flags {
  by?: string;
  memory: boolean;
  yes?: true;
  undo?: true;
}

interface Target {
  plan: number;
  step?: number;
}

export function addReviseCommand(program: Command, setup: Setup, terminal: Terminal): void {
  program
    .command("revise")
    .description("replan the open work, or break one step down")
    .argument("<id>", "a plan's number, or a step such as 3.2 to break it down", targetOf)
    .argument("[note...]", "what has happened, or what should change")
    .option("--by <date>", 'a new deadline, or "none"')
    .option("--no-memory", "send no facts or earlier plans")
    .option("-y, --yes", "apply it without asking")
    .addOption(new Option("--undo", "go back to before the last revision").conflicts("by"))
    .action((target: Target, words: string[], flags: Flags) =>
      revise(setup.app(), terminal, target, words, flags),
    );
}

function targetOf(typed: string): Target {
  return typed.includes(".") ? readRef(typed) : { plan: planId(typed) };
}

async function revise(
  app: App,
  terminal: Terminal,
  { plan: id, step }: Target,
  words: string[],
  flags: Flags,
): Promise<void> {
  const report = (revision: Revision, verdict: string, wasShown = false): void => {
    const render = (screen: Screen): string[] =>
      stack(wasShown ? [] : renderRevision(screen, revision), hanging(screen, "", verdict));
    if (terminal.flags().json) terminal.aside(render);
    terminal.result(() => planView(revision), render);
  };
  if (flags.undo)
    return report(await app.undoRevision(id, terminal.run), `Plan ${id} is back as it was.`);

  requireConsent("A revision", flags.yes);
  const approve = async (preview: Revision): Promise<boolean> => {
    terminal.stopSpinner();
    terminal.aside((screen) => [...renderRevision(screen, preview), ""]);
    return terminal.confirm("Apply this revision?");
  };
  const started = Date.now();
  const revision = await app.revisePlan(id, {
    ...terminal.run,
    note: words.length > 0 ? words.join(" ") : undefined,
    step,
    by: flags.by,
    memory: flags.memory,
    approve: flags.yes ? undefined : approve,
  });
  terminal.stopSpinner();
  if (revision.applied)
    report(revision, `Revised. To go back: task-helper revise ${id} --undo`, !flags.yes);
  else if (revision.differences.length > 0) report(revision, `Plan ${id} was left as it is.`, true);
  else report(revision, "Nothing changed: the revision is the same as the plan.");
  if (terminal.flags().verbose)
    terminal.notice(describeUsage(revision.spent ?? {}, Date.now() - started));
}
