import { existsSync, writeFileSync } from "node:fs";
import { basename, dirname, extname, resolve } from "node:path";
import { type Command, Option } from "commander";
import { type Format, FORMATS } from "../../app/export.ts";
import type { App } from "../../app/task-helper.ts";
import { systemCode, TaskHelperError } from "../../errors.ts";
import { followLinks } from "../../storage/files.ts";
import { counted } from "../../text.ts";
import { oneOf, planId } from "../arguments.ts";
import { archivedNotice, renderAssumedWeek, renderTrouble } from "../render/trouble.ts";
import type { Setup } from "../setup/setup.ts";
import type { Terminal } from "../terminal/terminal.ts";

const BY_EXTENSION: Record<string, Format> = { ".ics": "ics", ".csv": "csv", ".mmd": "mermaid" };

interface Flags {
  format?: Format;
  output?: string;
}

export function addExportCommand(program: Command, setup: Setup, terminal: Terminal): void {
  program
    .command("export")
    .description("write plans for a calendar, Todoist or a document")
    .argument("[plan]", "a plan's number; all active plans by default", planId)
    .addOption(
      oneOf(new Option("--format <format>", "by default, from the file's name, or md"), FORMATS, {
        markdown: "md",
        ical: "ics",
        mmd: "mermaid",
      }),
    )
    .option("-o, --output <file>", "write to a file")
    .action((id: number | undefined, flags: Flags) => run(setup.app(), terminal, id, flags));
}

async function run(
  app: App,
  terminal: Terminal,
  id: number | undefined,
  flags: Flags,
): Promise<void> {
  const file = flags.output === "-" ? undefined : flags.output;
  const format = flags.format ?? BY_EXTENSION[extname(file ?? "").toLowerCase()] ?? "md";
  const { text, plans, agenda } = await app.exportPlans(id, format, terminal.run);
  const troubles = agenda.troubles.filter(({ plan }) => plans.includes(plan));

  const isReplacing = file !== undefined && existsSync(file);
  if (file !== undefined) save(app, file, text);
  if (terminal.flags().json) terminal.json({ format, file, text });
  else if (file === undefined) terminal.write(text);
  else
    terminal.notice(
      `Wrote ${counted(plans.length, "plan")} to ${file}${isReplacing ? ", replacing it" : ""}`,
    );

  if (plans.length === 0) terminal.notice("There are no active plans.");
  else if (plans[0]!.archived) terminal.notice(archivedNotice(plans[0]!.id));
  else if (!plans[0]!.steps)
    terminal.notice(`Plan ${id} is only text: task-helper revise ${id} gives it steps.`);
  else if (agenda.isWeekAssumed || troubles.length > 0) {
    terminal.aside((screen) => [
      ...troubles.flatMap((trouble) => renderTrouble(screen, trouble, agenda.today)),
      ...renderAssumedWeek(screen, agenda),
    ]);
  }
}

function save({ workspace }: App, file: string, text: string): void {
  try {
    const target = followLinks(resolve(file));
    const isOurs = ({ path }: { path: string }): boolean => {
      const own = followLinks(path);
      return (
        dirname(own) === dirname(target) &&
        basename(target).replace(/^\./, "").startsWith(basename(own))
      );
    };
    if (Object.values(workspace.stores).some(isOurs)) {
      throw new TaskHelperError(
        "input",
        `${file} is one of task-helper's own files.`,
        "Choose another name.",
      );
    }
    writeFileSync(file, text, { mode: 0o600 });
  } catch (error) {
    if (error instanceof TaskHelperError) throw error;
    const message = `Cannot write ${file} (${systemCode(error)}).`;
    throw new TaskHelperError("storage", message, "Check that its folder exists and is writable.", {
      cause: error,
    });
  }
}
