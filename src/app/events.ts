import { addTurns, type NewTurn, type Turn } from "../memory/turns.ts";
import type { RunOptions } from "../progress.ts";
import type { Workspace } from "./workspace.ts";

export function saveTurns(
  { stores }: Workspace,
  turns: NewTurn[],
  options: RunOptions,
): Promise<Turn[]> {
  return addTurns(stores, turns, options);
}
