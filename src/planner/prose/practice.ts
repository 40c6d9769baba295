// Practice over weeks. Code divides the time into stages, and the model says what each one holds.
import type { OutlineStep } from "../../formats/import/outline.ts";
import { DEFAULT_MINUTES, type Repeat } from "../../plan/plan.ts";
import { clip } from "../../text.ts";
import { addDays, type Day, daysBetween } from "../../time/day.ts";
import { minutesIn } from "../../time/lengths.ts";
import { repeatIn } from "../../time/phrase.ts";
import type { Brief } from "../brief.ts";
import { timed, type Unlinked } from "./timing.ts";

const USUAL_WEEKS = 9;
const USUAL_REPEAT: Repeat = { every: "week", times: 3 };
const SESSION = { shortest: 5, longest: 120 };
/** As many as are asked for. There can be more where each gets a week. */
const USUAL_STAGES = 3;
/** Enough for what, how long and how often. More than that is a list of days. */
const BULLETS_KEPT = 3;

/** The practice ends this long before a deadline, for the steps that follow it. */
const DAYS_TO_FINISH = 1;

/** `Stage 2` or `Weeks 4-6`, in any language that puts the number second. */
const STAGE = /^(?!step)\p{L}+ \d+(?:$| ?[-–:(])|\bstage \d/iu;
/** The model's own count of weeks, which the dates replace. */
const OWN_WEEKS = /^weeks? [\d–-]+:?| ?\([^)]*\b(?:days \d|week|month)[^)]*\)/gi;

const firstDayOf = ({ start, today }: Brief): Day => (start && start > today ? start : today);

/** The weeks that there are to practise in. Under one, there is no time for a routine. */
export function weeksOf(brief: Brief): number {
  const { deadline } = brief;
  return deadline ? Math.floor(daysBetween(firstDayOf(brief), deadline) / 7) : USUAL_WEEKS;
}

/** The stages become routines that share the weeks, each taking over where the last one ends. */
export function withRoutines(listed: OutlineStep[], brief: Brief): Unlinked[] {
  const all = oneItemPerStage(listed);
  const start = firstDayOf(brief);
  const weeks = weeksOf(brief);
  const named = all.filter(({ title }) => STAGE.test(title));
  const regular = named.length > 0 ? named : all.filter((item) => repeatIn(wordsOf(item)));
  const stages = regular.slice(0, Math.max(weeks, USUAL_STAGES));
  const items = all.filter((item) => stages.includes(item) || !named.includes(item));
  // A goal such as "stretch every day" says how often, and has no end.
  const habit = repeatIn(brief.goal);
  const isEndless = habit !== undefined && !brief.deadline;
  const days = brief.deadline ? daysBetween(start, brief.deadline) - DAYS_TO_FINISH : weeks * 7;
  const firstDay = (stage: number): Day =>
    addDays(start, Math.round((stage * days) / stages.length));

  const steps = timed(items).map((step, at): Unlinked => {
    const item = items[at]!;
    const stage = stages.indexOf(item);
    if (stage < 0) return step;
    const minutes = longestIn(wordsOf(item)) || DEFAULT_MINUTES;
    const goesOn = isEndless && stage === stages.length - 1;
    const title = item.title.replace(OWN_WEEKS, "").trim();
    return {
      title: /\p{L}{2}.* \p{L}/u.test(title)
        ? title
        : `${clip(brief.goal, 60)}, stage ${stage + 1}`,
      detail: item.detail ?? item.timing,
      minutes: Math.min(Math.max(minutes, SESSION.shortest), SESSION.longest),
      from: firstDay(stage),
      repeat: {
        ...(habit ?? repeatIn(wordsOf(item)) ?? USUAL_REPEAT),
        ...(!goesOn && { until: addDays(firstDay(stage + 1), -1) }),
      },
    };
  });
  const endless = steps.findLastIndex(({ repeat }) => repeat && !repeat.until);
  return endless < 0 ? steps : steps.slice(0, endless + 1);
}

/** The bullets under a stage's heading say what its sessions hold. A stage said twice counts once. */
function oneItemPerStage(items: OutlineStep[]): OutlineStep[] {
  const stageOf = ({ phase = "", title }: OutlineStep): string | undefined =>
    /\bstage (\d+)/i.exec(phase || title)?.[1] ?? (STAGE.test(phase) ? phase : undefined);
  return items.flatMap((item): OutlineStep[] => {
    const stage = stageOf(item);
    const parts = stage ? items.filter((each) => stageOf(each) === stage) : [item];
    if (item !== parts[0]) return [];
    if (!stage || !item.phase) return [item];
    const sentences = parts
      .filter(({ phase }) => phase === item.phase)
      .slice(0, BULLETS_KEPT)
      .map(({ title, detail, timing }) => [title, detail, timing].filter(Boolean).join(": "))
      .map((words) => words.replace(/^day \d+: /i, "").replace(/(?<![.!?…])$/, "."));
    return [{ title: item.phase, detail: [...new Set(sentences)].join(" "), status: "open" }];
  });
}

/** The first length of time is often that of a warm-up. */
const longestIn = (words: string): number =>
  Math.max(...words.split(/[.,;] | and | then /).map((clause) => minutesIn(clause) ?? 0));

const wordsOf = ({ detail = "", timing = "" }: OutlineStep): string => `${detail} ${timing}`;
