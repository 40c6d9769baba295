import { type Command, Option } from "commander";
import { readAgenda } from "../../app/plans.ts";
import { editStep, finishPart, freeTime, setArchived, setStatus } from "../../app/steps.ts";
import { planView, ticksView, todayView } from "../../app/views.ts";
import { TaskHelperError } from "../../errors.ts";
import { type Day, longDay, WEEKDAYS } from "../../time/day.ts";
import { minutes, planIds } from "../arguments.ts";
import type { Context, OpenContext } from "../context.ts";
import { renderTicks, renderToday, renderWeek } from "../render/follow.ts";
import { hanging } from "../render/layout.ts";
import { renderFooter, stepRows } from "../render/plan.ts";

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

export function addFollowCommands(program: Command, open: OpenContext): void {
  program
    .command("today")
    .alias("next")
    .description("what to do now, across all active plans")
    .action(async () => today(await open()));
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
    .action(async (refs: string[], flags: DoneFlags) => done(await open(), refs, flags));
  program
    .command("edit")
    .description("change a step's title, time or date")
    .argument("<step>", "a step, such as 3.2")
    .option("--title <text>", "a new title")
    .option("--minutes <time>", "hands-on time, such as 45 or 1h30", minutes)
    .option("--on <date>", 'fix it to a date, or "none" to let it move')
    .action(async (ref: string, flags: EditFlags) => edit(await open(), ref, flags));
  program
    .command("archive")
    .description("take plans out of the schedule")
    .argument("<plan...>", "plan numbers", planIds)
    .option("--undo", "put them back")
    .action(async (ids: number[], { undo }: DoneFlags) => archive(await open(), ids, !undo));
  program
    .command("free")
    .description("show or set your weekly free time")
    .argument("[days=time...]", "the whole week, such as mon-fri=1h sat,sun=3h")
    .action(async (rules: string[]) => free(await open(), rules));
}

function today({ workspace, run, output }: Context): void {
  const agenda = readAgenda(workspace, run);
  output(
    () => todayView(agenda),
    (screen) => renderToday(screen, agenda),
  );
}

async function done(
  { workspace, run, output }: Context,
  refs: string[],
  flags: DoneFlags,
): Promise<void> {
  const status = flags.undo ? "open" : flags.skip ? "skipped" : "done";
  if (flags.part !== undefined && refs.length > 1) {
    throw new TaskHelperError("input", "--part is for one step.", "Run it once for each.");
  }
  const ticks = await (flags.part === undefined
    ? setStatus(workspace, refs, status, run)
    : finishPart(workspace, refs[0]!, flags.part, run));
  output(
    () => ticksView(ticks),
    (screen) => renderTicks(screen, ticks),
  );
}

async function edit(context: Context, ref: string, flags: EditFlags): Promise<void> {
  if (Object.keys(flags).length === 0) {
    throw new TaskHelperError(
      "input",
      "There is nothing to change.",
      "Add --title, --minutes or --on.",
    );
  }
  const on = flags.on === undefined ? undefined : await fixedDay(context, flags.on);
  const edited = await editStep(context.workspace, ref, { ...flags, on }, context.run);
  context.output(
    () => planView(edited),
    (screen) => [
      ...stepRows(screen, edited, [edited.step])(edited.step),
      ...renderFooter(screen, edited),
    ],
  );
}

async function fixedDay({ workspace, terminal }: Context, typed: string): Promise<Day | null> {
  if (/^(none)?$/i.test(typed.trim())) return null;
  const { readDay } = await import("../../time/typed-day.ts");
  const day = readDay(typed, workspace.today());
  terminal.notice(`Date: ${longDay(day)}.`);
  return day;
}

async function archive(
  { workspace, run, output }: Context,
  ids: number[],
  archived: boolean,
): Promise<void> {
  const plans = await setArchived(workspace, ids, archived, run);
  const verb = archived ? "Archived" : "Restored";
  output(
    () => plans.map(({ id, goal }) => ({ id, goal, archived })),
    (screen) => plans.flatMap(({ id, goal }) => hanging(screen, `${verb} plan ${id}: `, goal)),
  );
}

async function free({ workspace, run, output }: Context, rules: string[]): Promise<void> {
  const { week, isAssumed } = await freeTime(
    workspace,
    rules.length > 0 ? rules.join(" ") : undefined,
    run,
  );
  const days = WEEKDAYS.map((day, at) => [day.slice(0, 3).toLowerCase(), week[at]] as const);
  output(
    () => ({ minutes: Object.fromEntries(days), assumed: isAssumed }),
    (screen) => renderWeek(screen, week, isAssumed),
  );
}
