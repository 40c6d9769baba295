// Scores a plan against a checklist: { goal, needs: [{ name, critical, pattern }], order?, hours, wait?, routine? }.
// A pattern sees only whether a thing is mentioned, so read the plans as well.

/** Length buys little: only this many steps count, and this many characters of each. */
const STEPS = 25;
const CHARACTERS = 220;

export function scorePlan(checklist, steps) {
  const lines = steps
    .slice(0, STEPS)
    .map(({ title, detail }) => (detail ? `${title}: ${detail}` : title).slice(0, CHARACTERS));
  const mentions = (name) => {
    const pattern = new RegExp(checklist.needs.find((need) => need.name === name).pattern, "i");
    return lines.flatMap((line, at) => (pattern.test(line) ? [at] : []));
  };
  const missing = checklist.needs.filter(({ name }) => mentions(name).length === 0);
  const [first, second] = (checklist.order ?? []).map(mentions);
  const isOutOfOrder = first?.length > 0 && second.length > 0 && first[0] > second.at(-1);
  const repeatsTitle = new Set(steps.map(({ title }) => title.toLowerCase())).size < steps.length;
  const hours = steps.reduce((sum, { minutes }) => sum + minutes, 0) / 60;
  const [fewest, most] = checklist.hours ?? [];
  return {
    missing: missing.map(({ name, critical }) => (critical ? `${name} (critical)` : name)),
    isOutOfOrder,
    isSound: !missing.some(({ critical }) => critical) && !isOutOfOrder && !repeatsTitle,
    coverage: 1 - missing.length / checklist.needs.length,
    hours,
    isPlausible: hours >= fewest && hours <= most,
    hasWait: steps.some(({ waitDays }) => waitDays > 0),
    hasRoutine: steps.some(({ repeat }) => repeat),
  };
}

/** The figures for a list of `{ checklist, score }`. */
export function summarise(runs) {
  const share = (wanted, has) => {
    const chosen = runs.filter(({ checklist }) => wanted(checklist));
    return `${chosen.filter(({ score }) => score[has]).length} of ${chosen.length}`;
  };
  const coverage = runs.reduce((sum, { score }) => sum + score.coverage, 0) / runs.length;
  return {
    sound: share(() => true, "isSound"),
    coverage: `${Math.round(coverage * 100)}%`,
    "hours plausible": share(({ routine }) => !routine, "isPlausible"),
    "routine where needed": share(({ routine }) => routine, "hasRoutine"),
    "routine elsewhere": share(({ routine }) => !routine, "hasRoutine"),
    "wait where needed": share(({ wait }) => wait, "hasWait"),
    "wait elsewhere": share(({ wait }) => !wait, "hasWait"),
  };
}
