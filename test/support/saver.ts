// A process that saves plans and prints each id once it is safe. Usage: saver.cjs FILE NAME COUNT
import { writeSync } from "node:fs";
import { addPlan, historyFile } from "../../src/history/plans.ts";
import { withLock } from "../../src/storage/lock.ts";

async function main([path, name, count]) {
  if (name === "hold") {
    return withLock(path, () => new Promise(() => setInterval(() => writeSync(1, "held\n"), 50)));
  }
  for (let number = 0; number < Number(count); number++) {
    const plan = { goal: `${name}-${number}`, mode: "simple", timestamp: 1, steps: [] };
    const { id } = await addPlan(historyFile(path), plan, "2027-01-04", {});
    writeSync(1, `${id} ${plan.goal}\n`);
  }
  return undefined;
}

void main(process.argv.slice(2));
