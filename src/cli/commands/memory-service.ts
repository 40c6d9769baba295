import { type Command, Option } from "commander";
import type { App } from "../../app/task-helper.ts";
import { TaskHelperError } from "../../errors.ts";
import type { Scope } from "../../integrations/adk/service.ts";
import type { Setup } from "../setup/setup.ts";
import type { Terminal } from "../terminal/terminal.ts";

export function addMemoryServiceCommand(program: Command, setup: Setup, terminal: Terminal): void {
  program
    .command("memory-service")
    .description("serve ADK's memory methods as JSON lines over stdio")
    .addOption(new Option("--stdio", "the only transport; the Python client names it").hideHelp())
    .action(async () => {
      if (program.opts().user !== undefined) {
        const message = "memory-service serves every user, so it takes no --user.";
        throw new TaskHelperError("input", message, "Give userId in each request.");
      }
      const { serveMemory } = await import("../../integrations/memory-service.ts");
      // A bad setting ends the program now, and an error reply may quote a key.
      await Promise.all([setup.settings(), setup.keys()]);
      const { outages } = setup.app({ app: "" }).workspace;
      const open = ({ appName, userId }: Scope): App =>
        setup.app({ app: appName, user: userId, outages });
      const input = process.stdin.setEncoding("utf8");
      terminal.stop.signal.addEventListener("abort", () => input.destroy());
      const reply = (message: unknown): void => terminal.write(`${JSON.stringify(message)}\n`);
      await serveMemory(open, { input, reply }, terminal.run);
    });
}
