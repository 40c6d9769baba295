import type { Command } from "commander";
import type { App } from "../../app/task-helper.ts";
import { todayView } from "../../app/views.ts";
import { renderToday } from "../render/follow.ts";
import type { Setup } from "../setup/setup.ts";
import type { Terminal } from "../terminal/terminal.ts";

export function addFollowCommands(program: Command, setup: Setup, terminal: Terminal): void {
  program
    .command("today")
    .alias("next")
    .description("what to do now, across all active plans")
    .action(() => today(setup.app(), terminal));
}

async function today(app: App, terminal: Terminal): Promise<void> {
  const agenda = await app.readAgenda(terminal.run);
  terminal.result(
    () => todayView(agenda),
    (screen) => renderToday(screen, agenda),
  );
}
