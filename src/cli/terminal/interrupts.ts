import type { Output } from "./output.ts";

/** How long work has to unwind, releasing locks and temporary files, before the process ends. */
const GRACE_MS = 1500;

export interface Interrupts {
  signal: AbortSignal;
  /** Does what Ctrl-C does, for a prompt that reads the keyboard itself. */
  interrupt: () => void;
  /** Runs work that Ctrl-C cancels without ending the program. False if it was cancelled. */
  cancellable: (work: (signal: AbortSignal) => Promise<void>) => Promise<boolean>;
}

/** Turns Ctrl-C into an abort signal, so that work stops between its atomic steps. */
export function interrupts(output: Output): Interrupts {
  const program = new AbortController();
  let task: AbortController | undefined;
  const quit = (): void => {
    output.stopSpinner();
    if (program.signal.aborted) process.exit(130);
    process.exitCode = 130;
    program.abort();
    task?.abort();
    setTimeout(() => process.exit(130), GRACE_MS).unref();
  };
  const interrupt = (): void => (task && !task.signal.aborted ? task.abort() : quit());
  process.on("SIGINT", interrupt).on("SIGTERM", quit);
  return {
    signal: program.signal,
    interrupt,
    async cancellable(work) {
      const { signal } = (task = new AbortController());
      try {
        await work(signal);
        return true;
      } catch (error) {
        if (!signal.aborted || program.signal.aborted) throw error;
        return false;
      } finally {
        task = undefined;
      }
    },
  };
}
