import { weekdayOfNumber } from "../time/day.ts";
import type { Week } from "../time/week.ts";
import { byUrgency, NEVER, type Task } from "./tasks.ts";

/** A shorter piece of a long step is not worth sitting down for. */
const SHORTEST_PIECE = 15;
/** How many steps that do not fit are passed over before a day is called full. Keeps it linear. */
const LOOKAHEAD = 3;

/** Fills the days from today with the tasks, and returns them in the order that they are finished. */
export function place(tasks: Task[], week: Week, today: number, spentToday: number): Task[] {
  const placed: Task[] = [];
  const available = heap(byUrgency);
  const waiting = heap<Task>((a, b) => a.ready - b.ready);
  const taken = new Map([[today, spentToday]]);
  let day = today;

  const release = (task: Task): void =>
    (task.ready <= day && task.fixed === NEVER ? available : waiting).push(task);
  const finish = (task: Task, on: number): void => {
    placed.push(task);
    for (let link = 0; link < task.dependents.length; link++) {
      const next = task.dependents[link]!;
      next.ready = Math.max(next.ready, on + next.wait);
      if (--next.waiting === 0) release(next);
    }
  };
  const admit = (): void => {
    while ((waiting.peek()?.ready ?? NEVER) <= day) {
      const task = waiting.pop()!;
      if (task.fixed === NEVER) available.push(task);
      else {
        // It keeps its date come what may. `ready` later tells whether that date can be met.
        work(task, task.fixed, task.left);
        finish(task, Math.max(task.fixed, task.ready, today));
      }
    }
  };
  const fill = (capacity: number): void => {
    const passedOver: Task[] = [];
    for (
      let free = capacity - (taken.get(day) ?? 0);
      free > 0 && passedOver.length < LOOKAHEAD;
      admit()
    ) {
      const task = available.pop();
      if (!task) break;
      const maySplit = task.step.minutes > capacity || task.pieces !== undefined;
      if (task.left <= free || (maySplit && free >= Math.min(SHORTEST_PIECE, capacity))) {
        free -= work(task, day, Math.min(task.left, free));
      }
      if (task.left > 0) passedOver.push(task);
      else finish(task, day);
    }
    for (let at = 0; at < passedOver.length; at++) available.push(passedOver[at]!);
  };

  tasks.forEach((task) => {
    if (task.fixed !== NEVER) taken.set(task.fixed, (taken.get(task.fixed) ?? 0) + task.left);
    if (task.waiting === 0) release(task);
  });
  for (; placed.length < tasks.length; day++) {
    if (!available.peek()) day = Math.max(day, waiting.peek()!.ready);
    admit();
    fill(week[weekdayOfNumber(day)]!);
  }
  return placed;
}

function work(task: Task, day: number, minutes: number): number {
  if (minutes < task.step.minutes) (task.pieces ??= []).push([day, minutes]);
  task.first = Math.min(task.first, day);
  task.last = day;
  task.left -= minutes;
  return minutes;
}

export interface Heap<T> {
  peek: () => T | undefined;
  push: (item: T) => void;
  pop: () => T | undefined;
}

/** A binary heap, with the item that `compare` puts first on top. */
export function heap<T>(compare: (a: T, b: T) => number): Heap<T> {
  const items: T[] = [];
  return {
    peek: () => items[0],
    push(item) {
      let at = items.length;
      for (; at > 0 && compare(item, items[(at - 1) >> 1]!) < 0; at = (at - 1) >> 1) {
        items[at] = items[(at - 1) >> 1]!;
      }
      items[at] = item;
    },
    pop() {
      const top = items[0];
      const last = items.pop();
      if (items.length === 0) return top;
      let at = 0;
      for (let child = 1; child < items.length; child = 2 * at + 1) {
        if (child + 1 < items.length && compare(items[child + 1]!, items[child]!) < 0) child++;
        if (compare(last!, items[child]!) <= 0) break;
        items[at] = items[child]!;
        at = child;
      }
      items[at] = last!;
      return top;
    },
  };
}
