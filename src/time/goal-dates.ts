// A wrong date is worse than none, and the model reads whatever is left. So a date counts only if
// a word such as "by" leads to it, it ends its clause, and nothing around it gives it another role.
import { mentionsDate, readingsOf } from "./date-words.ts";
import { type Day, daysBetween } from "./day.ts";
import { normalized } from "./duration.ts";
import { daysMeant, splitTime } from "./typed-day.ts";

export interface GoalDates {
  deadline?: Day;
  start?: Day;
}

/** A date in a goal, with its surroundings. */
interface Phrase {
  from: number;
  to: number;
  /** The word that leads to it, such as `by`. Empty before `next friday` or `tomorrow`. */
  marker: string;
  /** In lower case, without its time of day. */
  date: string;
  hasTime: boolean;
  /** `3 weeks`, as opposed to a date. */
  isSpan: boolean;
  /** What the date leaves to be inferred. */
  missing: "week" | "year" | undefined;
  daysAhead: number;
  /** The text before it, in lower case, back to the start of the goal, its sentence or its clause. */
  before: string;
  sentence: string;
  clause: string;
  /** The rest of its clause. */
  after: string;
}

const anyOf = (words: string): RegExp =>
  new RegExp(String.raw`\b(?:${words.replaceAll(", ", "|")})\b`);

const MARKER =
  /\b(?:(no later than|by|before|due|deadline|within|in|on|starting|beginning|from)(?: (?:is|on|by|from|in|under|the next))?:? |(?=(?:next|this) |tomorrow\b))/gi;
const CLAUSE_END =
  /[.,;!?)]+(?= |$)|$| (?=[-–—(]|(?:so|because|with|without|while|using|starting|beginning|by|please|at the latest)\b)/gi;
const SPAN =
  /^(?!.*\b(?:next|this)\b)(?=an? |\d).*(?<![a-z])(?:day|week|wk|fortnight|month|mo|year|yr)s?(?:['’]?s? time)?$/;

/** After a date, these show that it is not for the whole goal. */
const MORE_TO_COME = anyOf("then, after, afterwards, later, or");
const HABIT = anyOf("every, each, daily, weekly, monthly, always, per, times, twice, once");
const NEGATION = /\b(?:no|not|never|cannot|avoid)\b|n['’]t\b|\b(?:since|until|from|than)$/;
/** The date belongs to a thing that the goal mentions: "the loan that I took on 3 March". */
const RELATIVE_CLAUSE = /\b(?:that|which|who)\b|\w (?:i|we|they|he|she)\b/;
const PARTICIPLE =
  /\b(?:\w{2,}[^e\W]ed|bought|sold|sent|made|taken|written|paid|born|built|held|lost|left|got|given|met|spent|done)(?: \w+ly| out| up| off| back)?$/;
/** "Get the house painted by Friday" has a participle, and is a deadline all the same. */
const WISH = anyOf("get, getting, have, be, want, need");
const OPENS_WITH_START =
  /^(?:i (?:want|need|plan|would like) to )?(?:start|begin|restart|resume|kick off)\b/;

/** The deadline and the start that a goal states in plain English, such as "by 20 March". */
export function datesIn(goal: string, today: Day): GoalDates {
  const text = goal
    .normalize("NFKC")
    .split("\n")
    .map((line) => line.replace(/\s+/g, " ").trim())
    .filter(Boolean)
    .join(". ");
  const dates: GoalDates = {};
  let end = text.length;
  // From the end, as the last of several deadlines is the one for the whole goal.
  for (const phrase of phrasesIn(text, today).toReversed()) {
    const rest = text.slice(phrase.to, end);
    if (mentionsDate(rest) || MORE_TO_COME.test(rest.toLowerCase())) break;
    const role = roleOf(phrase);
    const day = role && dayOf(phrase, role, today);
    if (!day) break;
    dates[role] ??= day;
    end = phrase.from;
  }
  return dates.start && dates.deadline && dates.start > dates.deadline ? {} : dates;
}

function phrasesIn(text: string, today: Day): Phrase[] {
  const phrases: Phrase[] = [];
  for (const match of text.matchAll(MARKER)) {
    if (match.index < (phrases.at(-1)?.to ?? 0)) continue;
    const start = match.index + match[0].length;
    const ends = [...text.slice(start, start + 60).matchAll(CLAUSE_END)];
    const longest = ends
      .map(({ index }) => phraseAt(text, match, start + index, today))
      .findLast(Boolean);
    if (longest) phrases.push(longest);
  }
  return phrases;
}

function phraseAt(
  text: string,
  marker: RegExpExecArray,
  to: number,
  today: Day,
): Phrase | undefined {
  const typed = text.slice(marker.index + marker[0].length, to);
  if (/[.,]$/.test(typed)) return undefined;
  const { date, time } = splitTime(normalized(typed));
  const [day] = daysMeant(date, today, { direction: "future", edge: "last" });
  if (!day || isLookalike(typed, date)) return undefined;
  const before = text.slice(0, marker.index).toLowerCase();
  if ((before.match(/["“”]/g)?.length ?? 0) % 2 === 1) return undefined;
  const sentence = before
    .split(/[.!?] /)
    .at(-1)!
    .trim();
  return {
    from: marker.index,
    to,
    marker: marker[1]?.toLowerCase() ?? "",
    date,
    hasTime: time !== undefined,
    isSpan: SPAN.test(date),
    missing: readingsOf(date, today, "future")[0]?.missing,
    daysAhead: daysBetween(today, day),
    before: before.trim(),
    sentence,
    clause: normalized(
      sentence
        .split(/[,;:(] ?(?=\D)/)
        .at(-1)!
        .slice(-300),
    ),
    after: text.slice(to).split(/[.,;]/, 1)[0]!.toLowerCase(),
  };
}

/** Words that parse as a date, but are likely to be something else. */
function isLookalike(typed: string, date: string): boolean {
  const isTitleOrAcronym =
    /\b(?:Day|Week|Weekend|Month|Year)s?$|^(?:SAT|SUN|MAR|sun|Tomorrow)$/.test(typed);
  const isNoun = /^(?:week|month|year|weekend|now)$|^the (?:week|month|year|[a-z]{3}|march)$/.test(
    date,
  );
  const isAmount =
    /^\d+(?:st|nd|rd|th)?$|\d ?[dhmswy]$|^\d+[-/. ]+\d+$|^\d+\.\d+ [a-z]|\b(?:hours?|hrs?|quarters?)\b/.test(
      date,
    );
  const isVague = /\b(?:few|several|half|last|ago)\b|^next year$/.test(date);
  return isTitleOrAcronym || isNoun || isAmount || isVague;
}

function roleOf(phrase: Phrase): keyof GoalDates | undefined {
  const { marker, before, sentence, clause } = phrase;
  if (NEGATION.test(clause) || RELATIVE_CLAUSE.test(clause)) return undefined;
  if (PARTICIPLE.test(clause) && !WISH.test(clause)) return undefined;
  // A later sentence gives background, unless it says what is wanted or due.
  const isBackground = sentence !== "" && sentence !== before && !WISH.test(sentence);
  if (isBackground && marker !== "due" && marker !== "deadline") return undefined;

  const opensWithStart = OPENS_WITH_START.test(sentence);
  if (
    /^(?:starting|beginning|from)$/.test(marker) ||
    (opensWithStart && /^(?:in|on|)$/.test(marker))
  ) {
    return isPlainStart(phrase) ? "start" : undefined;
  }
  if (!opensWithStart && /\b(?:start|begin)(?:s|ing|ning)?\b/.test(clause)) return undefined;
  return isPlainDeadline(phrase) ? "deadline" : undefined;
}

const NAMES_A_THING = anyOf("a, an, the, my, our");
const PREPARES = anyOf("prepare, ready, study, revise, train, practi[cs]e");

function isPlainStart({ marker, date, isSpan, daysAhead, sentence, clause }: Phrase): boolean {
  if (marker === "from") return /^(?:tomorrow|next )/.test(date) && !NAMES_A_THING.test(clause);
  if (marker === "starting" || marker === "beginning") {
    // In "buy a suit for the job starting on 1 March" it is the job that starts.
    const isOfAThing =
      /\b(?:prepare|ready|before)\b/.test(sentence) ||
      (NAMES_A_THING.test(clause) && !clause.endsWith(","));
    return !isOfAThing || /^(?:today|tomorrow)$/.test(date);
  }
  // "Start a business in six months" is as likely to be the time allowed.
  return !isSpan || daysAhead <= 31;
}

function isPlainDeadline(phrase: Phrase): boolean {
  const { marker, isSpan, missing, date, sentence, clause, after } = phrase;
  // "By Friday" comes round again with a habit; "by 20 March" does not.
  const isOnce = missing === "year" || /\d{4}/.test(date);
  if (!isOnce && HABIT.test(`${sentence} ${after}`)) return false;
  if (marker === "in" || marker === "within") return isSpan && isCountdown(phrase);
  if (marker === "on" || marker === "") return isAppointment(phrase);
  // "Delete the emails before March" may choose the emails.
  if (
    marker === "before" &&
    /\b(?:delete|archive|clear|remove|find)\b.*s$|\beverything$/.test(clause)
  )
    return false;
  // "By 2 weeks" is an amount.
  return !isSpan || marker === "due" || marker === "deadline";
}

const RECORD = anyOf("time, first, best, worst, most, biggest");
const JOURNEY = anyOf(
  "see, visit, tour, explore, travel, trip, itinerary, cross, across, hike, walk, cycle, drive",
);
const TOPIC = anyOf("about, after, what, why, when, where, if");
const WORK_WITH_A_TITLE =
  /\b(?:read|reread|watch|rewatch|listen to) (?!\d)|\bthe (?:book|film|course) \w/;

/** "In 3 days" may also be a record, a rate, the length of a journey or the end of a title. */
function isCountdown({ date, clause }: Phrase): boolean {
  const isRate = /^(?:a|1) day$/.test(date) || (/^(?:a|1) week$/.test(date) && /\d/.test(clause));
  const isLimit = /^(?:a|1) /.test(date) && /\b(?:than|at most|at least)\b/.test(clause);
  const isPolicy = /\b(?:reply|respond|answer)\b| to$/.test(clause);
  const isJourney = JOURNEY.test(clause) && !/^(?:learn|prepare|train)\b/.test(clause);
  if (isRate || isLimit || isPolicy || isJourney) return false;
  return ![RECORD, TOPIC, WORK_WITH_A_TITLE].some((each) => each.test(clause));
}

/** "On 14 March", "on Saturday at 7pm" or "next Thursday", as the day when the goal happens. */
function isAppointment({
  marker,
  date,
  hasTime,
  isSpan,
  missing,
  daysAhead,
  clause,
}: Phrase): boolean {
  if (isSpan || TOPIC.test(clause) || /\b(?:from|cancel|reschedule|postpone)\b/.test(clause))
    return false;
  if (marker === "")
    return /day$|^tomorrow$/.test(date) && !/\b(?:better|brighter|of)$/.test(clause);
  if (/\b(?:essay|report|article|paper|book|talk|lesson|research|up|reflect)$/.test(clause))
    return false;
  // "The charge on 15 July", typed in January, is nearer to last July.
  const mayBePast = missing === "year" && daysAhead > 182;
  if (mayBePast && /\b(?:the|my|our)\b/.test(clause) && !PREPARES.test(clause)) return false;
  return /\d/.test(date) || hasTime;
}

function dayOf(phrase: Phrase, role: keyof GoalDates, today: Day): Day | undefined {
  const { marker, date, missing, daysAhead } = phrase;
  // Said on a Monday, "by Monday" is today or in a week.
  if (missing === "week" && daysAhead === 0) return undefined;
  // A date that has just gone by is more likely that day than the same one next year.
  const recentDays = marker === "by" || marker === "before" ? 14 : 90;
  if (missing === "year" && /\d/.test(date) && daysAhead > 365 - recentDays) return undefined;
  const words = marker === "before" ? `before ${date}` : date;
  const edge = role === "start" ? "first" : "last";
  const [day, other] = daysMeant(words, today, { direction: "future", edge });
  return day && day >= today && !other ? day : undefined;
}
