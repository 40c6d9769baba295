import { type Command, Option } from "commander";
import type { App } from "../../app/task-helper.ts";
import { planView, ticksView, todayView } from "../../app/views.ts";
import { TaskHelperError } from "../../errors.ts";
import { type Day, longDay } from "../../time/day.ts";
import { minutes, planIds } from "../arguments.ts";
import { renderTicks, renderToday } from "../render/follow.ts";
import { hanging } from "../render/layout.ts";
import { renderFooter, stepRows } from "../render/plan.ts";
import type { Setup } from "../setup/setup.ts";
import type { Terminal } from "../terminal/terminal.ts";

interface DoneFlags {
  skip?: true;
  undo?: true;
  part?: number;
}

interface EditFlags {
  title?: string;
  minutes?: number;
  on?: string;
}

export function addFollowCommands(program: Command, setup: Setup, terminal: Terminal): void {
  program
    .command("today")
    .alias("next")
    .description("what to do now, across all active plans")
    .action(() => today(setup.app(), terminal));
  program
    .command("done")
    .description("tick steps off")
    .argument("<step...>", "steps, such as 3.2")
    .addOption(new Option("--skip", "mark them as skipped").conflicts("undo"))
    .option("--undo", "open them again")
    .addOption(
      new Option("--part <time>", "record a sitting on a longer step, such as 1h")
        .argParser(minutes)
        .conflicts(["skip", "undo"]),
    )
    .action((refs: string[], flags: DoneFlags) => done(setup.app(), terminal, refs, flags));
  program
    .command("edit")
    .description("change a step's title, time or date")
    .argument("<step>", "a step, such as 3.2")
    .option("--title <text>", "a new title")
    .option("--minutes <time>", "hands-on time, such as 45 or 1h30", minutes)
    .option("--on <date>", 'fix it to a date, or "none" to let it move')
    .action((ref: string, flags: EditFlags) => edit(setup.app(), terminal, ref, flags));
  program
    .command("archive")
    .description("take plans out of the schedule")
    .argument("<plan...>", "plan numbers", planIds)
    .option("--undo", "put them back")
    .action((ids: number[], { undo }: DoneFlags) => archive(setup.app(), terminal, ids, !undo));
}

async function today(app: App, terminal: Terminal): Promise<void> {
  const agenda = await app.readAgenda(terminal.run);
  terminal.result(
    () => todayView(agenda),
    (screen) => renderToday(screen, agenda),
  );
}

async function done(app: App, terminal: Terminal, refs: string[], flags: DoneFlags): Promise<void> {
  const finished = flags.skip ? "skipped" : "done";
  const status = flags.undo ? "open" : finished;
  if (flags.part !== undefined && refs.length > 1) {
    throw new TaskHelperError("input", "--part is for one step.", "Run it once for each.");
  }
  const ticks = await (flags.part === undefined
    ? app.setStatus(refs, status, terminal.run)
    : app.finishPart(refs[0]!, flags.part, terminal.run));
  terminal.result(
    () => ticksView(ticks),
    (screen) => renderTicks(screen, ticks),
  );
}

async function edit(app: App, terminal: Terminal, ref: string, flags: EditFlags): Promise<void> {
  if (Object.keys(flags).length === 0) {
    throw new TaskHelperError(
      "input",
      "There is nothing to change.",
      "Add --title, --minutes or --on.",
    );
  }
  const on = flags.on === undefined ? undefined : await fixedDay(app, terminal, flags.on);
  const edited = await app.editStep(ref, { ...flags, on }, terminal.run);
  terminal.result(
    () => planView(edited),
    (screen) => [
      ...stepRows(screen, edited, [edited.step])(edited.step),
      ...renderFooter(screen, edited),
    ],
  );
}

async function fixedDay(app: App, terminal: Terminal, typed: string): Promise<Day | null> {
  if (/^(none)?$/i.test(typed.trim())) return null;
  const { readDay } = await import("../../time/typed-day.ts");
  const day = readDay(typed, app.workspace.today());
  terminal.notice(`Date: ${longDay(day)}.`);
  return day;
}

async function archive(
  app: App,
  terminal: Terminal,
  ids: number[],
  archived: boolean,
): Promise<void> {
  const plans = await app.setArchived(ids, archived, terminal.run);
  const verb = archived ? "Archived" : "Restored";
  terminal.result(
    () => plans.map(({ id, goal }) => ({ id, goal, archived })),
    (screen) => plans.flatMap(({ id, goal }) => hanging(screen, `${verb} plan ${id}: `, goal)),
  );
}
