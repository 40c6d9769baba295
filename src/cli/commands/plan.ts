import { type Command, Option } from "commander";
import { agendaOf, type Scheduled } from "../../app/agenda.ts";
import { planView } from "../../app/views.ts";
import type { Workspace } from "../../app/workspace.ts";
import { TaskHelperError } from "../../errors.ts";
import type { Embedder, Model } from "../../model/model.ts";
import { type Mode, MODES } from "../../plan/plan.ts";
import { clip } from "../../text.ts";
import { countFrom } from "../arguments.ts";
import type { Context, OpenContext } from "../context.ts";
import { readDocument } from "../input.ts";
import { renderPlan } from "../render/plan.ts";
import { describeUsage, renderRequest } from "../render/request.ts";

interface Flags {
  mode: Mode;
  by?: string;
  file?: string;
  agent?: string;
  topK?: number;
  memory: boolean;
  dryRun?: true;
}

export function addPlanCommand(program: Command, open: OpenContext): void {
  program
    .command("plan")
    .summary("make, save and print a plan")
    .description("Make, save and print a plan. A quoted goal alone does the same.")
    .argument("[goal...]", "what you want to achieve; the file's first line by default")
    .addOption(
      new Option("--mode <mode>", "one request, or an outline and then steps")
        .choices(MODES)
        .default("reasoned"),
    )
    .option("--by <date>", 'the deadline: 2027-03-14, "14 March", "in 6 weeks"')
    .option("--file <path>", "notes to plan from, or - for standard input")
    .option("--agent <file>", "plan as the agent in this YAML file would")
    .option("--top-k <n>", "how many related memories go with the facts (default: 5)", countFrom(0))
    .option("--no-memory", "send no facts or earlier plans")
    .option("--dry-run", "print the first request and send nothing")
    .action(async (words: string[], flags: Flags) => plan(await open(), words, flags));
}

async function plan(context: Context, words: string[], flags: Flags): Promise<void> {
  const { terminal, run } = context;
  if (words.length === 0 && flags.file === undefined) {
    const hint = 'Give one in quotes: task-helper "Train for a 10k"';
    throw new TaskHelperError("input", "There is no goal.", hint);
  }
  // The settings name the keys, which must not reach a prompt or the history from pasted text.
  await context.settings();
  const notes =
    flags.file === undefined ? undefined : terminal.redact(await readDocument(flags.file, run));
  const goal = words.length > 0 ? terminal.redact(words.join(" ")) : firstLine(notes ?? "");
  const { workspace, ...persona } = await adviser(context, flags.agent);
  const options = {
    ...run,
    mode: flags.mode,
    by: flags.by,
    persona: persona.text,
    topK: flags.topK ?? persona.topK,
    memory: flags.memory,
    notes,
  };
  const { planGoal, previewRequest, UnsavedPlan } = await import("../../app/planning.ts");

  if (flags.dryRun) {
    const model = await (await import("../setup/models.ts")).intendedModel(context);
    const { chooseEmbedder } = await import("../setup/models.ts");
    const embedder = async (): Promise<Embedder | undefined> => {
      const offline = await chooseEmbedder(context, { offline: true });
      if (!offline)
        terminal.notice("A dry run finds memories by keyword. A real run may add some by meaning.");
      return offline;
    };
    const request = await previewRequest(
      { ...workspace, embedder, remote: async () => undefined },
      goal,
      model,
      options,
    );
    return context.output(
      () => ({ model: model.name, ...request }),
      (screen) => renderRequest(screen, model.name, request),
    );
  }
  const started = Date.now();
  try {
    const made = await planGoal(workspace, goal, options);
    printPlan(context, made);
    if (context.flags.verbose) terminal.notice(describeUsage(made.plan, Date.now() - started));
  } catch (error) {
    if (error instanceof UnsavedPlan) {
      printPlan(context, { plan: error.plan, agenda: agendaOf(workspace, [], workspace.today()) });
    }
    throw error;
  }
}

export function printPlan({ output }: Context, scheduled: Scheduled, render = renderPlan): void {
  output(
    () => planView(scheduled),
    (screen) => render(screen, scheduled),
  );
}

/** What an agent's file brings to a plan. */
async function adviser(
  context: Context,
  path: string | undefined,
): Promise<{ workspace: Workspace; text?: string; topK?: number }> {
  const { workspace } = context;
  if (path === undefined) return { workspace };
  const [{ loadAgent, withPages }, { personaOf }] = await Promise.all([
    import("../setup/agents.ts"),
    import("../../agent/agent.ts"),
  ]);
  const agent = await loadAgent(context, path);
  const model = async (): Promise<Model> => withPages(await workspace.model(), agent);
  return { workspace: { ...workspace, model }, text: personaOf(agent), topK: agent.topK };
}

function firstLine(notes: string): string {
  return clip(
    notes
      .trim()
      .split("\n", 1)[0]!
      .replace(/^#+\s*/, ""),
    200,
  );
}
