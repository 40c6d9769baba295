// One save through the product's storage, and nothing else. Usage: save.cjs FILE
import { addPlan, historyFile } from "../src/history/plans.ts";

void addPlan(
  historyFile(process.argv[2]),
  { goal: "Run", mode: "simple", timestamp: 1 },
  "2027-01-04",
  {},
);
