import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { openWorkspace, type Workspace } from "../app/workspace.ts";
import { HISTORY_FILE } from "../history/plans.ts";
import type { Embedder, Model } from "../model/model.ts";
import type { RunOptions } from "../progress.ts";
import type { Screen } from "./render/layout.ts";
import { progressReporter } from "./render/progress.ts";
import { dataFolder, readSettings, type Settings } from "./setup/settings.ts";
import type { Interrupts } from "./terminal/interrupts.ts";
import type { Terminal } from "./terminal/output.ts";

export interface GlobalFlags {
  json?: true;
  dir?: string;
  user?: string;
  verbose?: true;
  model?: string;
  local?: true;
}

/** What a command works with. */
export interface Context {
  flags: GlobalFlags;
  terminal: Terminal;
  stop: Interrupts;
  workspace: Workspace;
  run: RunOptions;
  /** Read on first use, so that a broken `.env` stops only the commands that need it. */
  settings: () => Promise<Settings>;
  /** Prints a command's result, as JSON or for people. */
  output: (json: () => unknown, render: (screen: Screen) => string[]) => void;
}

export type OpenContext = () => Promise<Context>;

export async function openContext(
  flags: GlobalFlags,
  terminal: Terminal,
  stop: Interrupts,
): Promise<Context> {
  const { dir, isChosen } = dataFolder(flags.dir);
  const here = resolve(HISTORY_FILE);
  const useHere = !isChosen && flags.user === undefined && existsSync(here);
  if (useHere) terminal.notice(`Using the ${HISTORY_FILE} in this folder.`);
  let settings: Promise<Settings> | undefined;
  let model: Promise<Model> | undefined;
  let embedder: Promise<Embedder | undefined> | undefined;
  let remote: ReturnType<Workspace["remote"]> | undefined;
  const context: Context = {
    flags,
    terminal,
    stop,
    run: { signal: stop.signal, onProgress: progressReporter(terminal) },
    settings: () => (settings ??= readSettings(dir, terminal)),
    workspace: openWorkspace({
      dir,
      user: flags.user,
      embedder: () =>
        (embedder ??= import("./setup/models.ts").then(({ chooseEmbedder }) =>
          chooseEmbedder(context),
        )),
      remote: () =>
        (remote ??= import("./setup/models.ts").then(({ chooseRemote }) => chooseRemote(context))),
      historyFile: useHere ? here : undefined,
      model: () =>
        (model ??= import("./setup/models.ts").then(({ chooseModel }) => chooseModel(context))),
    }),
    output: (json, render) =>
      flags.json ? terminal.json(json()) : terminal.print(render(terminal.screen)),
  };
  return context;
}
