// A process that adds steps to plan 1 and prints each title once it is safe.
// Usage: editor.cjs FOLDER NAME COUNT, or editor.cjs FOLDER undo COUNT
import { writeSync } from "node:fs";
import { openApp } from "../../src/app/task-helper.ts";

async function main([dir, name, count]) {
  const app = openApp({ dir });
  for (let number = 0; number < Number(count); number++) {
    if (name === "undo") await app.undo({});
    else await app.addStep(`${name}-${number}`, { plan: 1 });
    writeSync(1, `${name}-${number}\n`);
  }
}

void main(process.argv.slice(2));
