import * as fs from "node:fs";
import { join } from "node:path";
import { openApp } from "../../src/app/task-helper.ts";
import { temporaryFolder } from "./sandbox.ts";

/** The application in this process, over a new folder with these plans. It is Monday 4 January 2027. */
export function appWith(entries = [], options = {}) {
  const dir = temporaryFolder();
  const path = join(dir, "plans_history.json");
  const seed = (plans) => fs.writeFileSync(path, JSON.stringify(plans, null, 2));
  if (entries.length > 0) seed(entries);
  const clock = { day: "2027-01-04" };
  const now = () => new Date(`${clock.day}T09:00:00Z`);
  const notices = [];
  return {
    app: openApp({ dir, now, timeZone: "UTC", ...options }),
    dir,
    clock,
    seed,
    notices,
    run: { onProgress: ({ message }) => message && notices.push(message) },
    stored: () => JSON.parse(fs.readFileSync(path, "utf8")),
  };
}
