import { type History, readHistory } from "../history/plans.ts";
import type { Model } from "../model/model.ts";
import type { Brief } from "../planner/brief.ts";
import type { RunOptions } from "../progress.ts";
import { clip, plainText } from "../text.ts";
import type { Day } from "../time/day.ts";
import { agendaOf } from "./agenda.ts";
import { describeBackground, type Memory, type MemoryOptions, recallBackground } from "./recall.ts";
import { type Workspace, zoneName } from "./workspace.ts";

/** Characters of notes: what fits a free Gemini key's minute, and a local model's context. */
const NOTES_LIMIT = { full: 200_000, compact: 6000 };

/** What shapes a plan beside its goal. */
export interface BriefOptions extends MemoryOptions {
  /** An adviser's instruction, such as a running coach's. */
  persona?: string | undefined;
}

export interface Subject {
  goal: string;
  deadline?: Day | undefined;
  notes?: string | undefined;
  history: History;
  /** The plan under revision, and the user's note on it. */
  revising?: { id: number; note: string | undefined };
}

/** Reads the history once for both uses that `briefFor` has: the schedule and the search. */
export function historyForBrief(workspace: Workspace, today: Day, options: BriefOptions): History {
  return readHistory(workspace.stores.history, today, options);
}

/** Gathers what a model should know beside the goal. */
export async function briefFor(
  workspace: Workspace,
  { goal, deadline, notes, history, revising }: Subject,
  model: Pick<Model, "name" | "compact">,
  options: BriefOptions,
): Promise<{ brief: Brief; used: Memory[] }> {
  const others = history.current().filter(({ id }) => id !== revising?.id);
  const agenda = await agendaOf(workspace, others, options);
  const spareMinutes = deadline === undefined ? undefined : agenda.timeFor({ to: deadline });
  const used = await recallBackground(workspace, `${goal}\n${revising?.note ?? ""}`.trim(), {
    ...options,
    history,
    except: ({ id }) => id === String(revising?.id),
  });
  const brief = {
    goal,
    today: agenda.today,
    timeZone: zoneName(workspace),
    deadline,
    time: { week: agenda.week, spareMinutes },
    notes: fitNotes(notes ?? "", model, options),
    memory: describeBackground(used, { compact: model.compact, timeZone: workspace.timeZone }),
    hasFacts: used.some(({ kind }) => kind === "fact"),
    persona: options.persona,
  };
  return { brief, used };
}

/** As much of a file as the model has room for, with a notice if that is not all. */
export function fitNotes(
  notes: string,
  model: Pick<Model, "name" | "compact">,
  { onProgress }: RunOptions,
): string {
  const limit = NOTES_LIMIT[model.compact ? "compact" : "full"];
  const text = plainText(notes).trim();
  if (text.length > limit) {
    onProgress?.({
      type: "notice",
      message: `${model.name} gets the first ${limit} of the file's ${text.length} characters.`,
    });
  }
  return clip(text, limit);
}

/** What a saved plan keeps of its memories: never their text, which could not be forgotten. */
export function idsOf(used: Memory[]): string[] | undefined {
  return used.length > 0 ? [...new Set(used.map(({ id }) => id))] : undefined;
}
