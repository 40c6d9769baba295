// A wrong date is worse than none, and the model reads whatever is left. So a date counts only if
// a word such as "by" leads to it, it ends its clause, and nothing before it gives it another role.
import { mentionsDate, readingsOf } from "./date-words.ts";
import { addDays, type Day, daysBetween } from "./day.ts";
import { normalized } from "./duration.ts";
import { daysMeant, splitTime } from "./typed-day.ts";

export interface GoalDates {
  deadline?: Day;
  start?: Day;
}

/** A date in a goal, with the word that leads to it and the text on either side. */
interface Phrase {
  before: string;
  marker: string;
  /** As typed, since capitals tell a title or an acronym from a date. */
  typed: string;
  /** In lower case, without its time of day. */
  date: string;
  hasTime: boolean;
  after: string;
}

const MARKER =
  /\b(?:(no later than|by|before|due|deadline|within|in|on|starting|beginning|from)(?: (?:is|on|by|from|in))?:? |(?=(?:next|this) |tomorrow\b))/gi;
const CLAUSE_END =
  /[.,;!?)]+(?= |$)|$| (?=[-–—(]|(?:so|because|with|without|while|using|starting|beginning|by|please|at the latest)\b)/gi;
const SPAN = /^(?:an?|\d+) (?:day|week|fortnight|month|year)s?(?:['’]?s? time)?$/;

const HABIT = /\b(?:every|each|daily|weekly|monthly|always|never|per|times|twice|once)\b/i;
const NEGATION = /\b(?:not|no|since|until|from|than|ago)\s*$|n['’]t\b|\b(?:not|cannot|avoid)\b/i;
/** The date belongs to a thing that the goal mentions: "the loan that I took on 3 March". */
const SUBCLAUSE =
  /\S (?:that|which|who|what|why|how|when|where|if|about|after|I|we|they|he|she)\b/i;
const PARTICIPLE =
  /\b(?:\w{2,}[^e\W]ed|bought|sold|sent|made|taken|written|paid|born|built|held|lost|left|got|given|met|spent|done)(?: \w+ly| out| up| off| back)? $/i;
/** "Get the house painted by Friday" has a participle, and is a deadline all the same. */
const RESULT = /\b(?:get|have|be|want|need)\b/i;
/** With these, "in 3 days" is how long something lasts, a record, or the end of a title. */
const NOT_A_COUNTDOWN =
  /\b(?:time|first(?= \w+ $)|best|worst|most|biggest|see|visit|tour|explore|travel|trip|itinerary|cross|hike)\b|\b(?:read|reread|watch|rewatch|listen to) (?!\d)/i;
const OPENS_WITH_START =
  /^(?:I (?:want|need|plan|would like|'d like) to )?(?:start|begin|restart|resume)\b/i;

/** The deadline and the start that a goal states in plain English, such as "by 20 March". */
export function datesIn(goal: string, today: Day): GoalDates {
  const text = goal
    .normalize("NFKC")
    .replace(/\s*\n\s*/g, ". ")
    .replace(/\s+/g, " ")
    .trim();
  const phrases = phrasesIn(text, today);
  const dates: GoalDates = {};
  // From the end, as the last of several deadlines is the one for the whole goal.
  let rest = "";
  let end = text.length;
  for (const phrase of phrases.toReversed()) {
    rest += phrase.after.slice(0, Math.max(0, phrase.after.length - (text.length - end)));
    if (mentionsDate(rest) || /\b(?:then|after|afterwards|or)\b/i.test(rest)) break;
    const role = roleOf(phrase, today);
    const day = role && dayOfPhrase(phrase, role, today);
    if (!day) break;
    dates[role] ??= day;
    end = phrase.before.length;
  }
  return dates.start && dates.deadline && dates.start > dates.deadline ? {} : dates;
}

function phrasesIn(text: string, today: Day): Phrase[] {
  const phrases: Phrase[] = [];
  let readUpTo = 0;
  for (const match of text.matchAll(MARKER)) {
    if (match.index < readUpTo) continue;
    const from = match.index + match[0].length;
    const ends = [...text.slice(from, from + 60).matchAll(CLAUSE_END)].map(
      ({ index }) => from + index,
    );
    for (const end of ends.toReversed()) {
      const typed = text.slice(from, end);
      const { date, time } = splitTime(normalized(typed));
      if (daysMeant(date, today, { direction: "future", edge: "last" }).length === 0) continue;
      const [before, after] = [text.slice(0, match.index), text.slice(end)];
      phrases.push({
        before,
        marker: match[1]?.toLowerCase() ?? "",
        typed,
        date,
        hasTime: !!time,
        after,
      });
      readUpTo = end;
      break;
    }
  }
  return phrases;
}

function roleOf(phrase: Phrase, today: Day): keyof GoalDates | undefined {
  const { before, marker, date, hasTime, after } = phrase;
  const sentence = before.split(/[.!?] /).at(-1)!;
  const clause = sentence
    .split(/[,;:(] ?(?=\S)/)
    .at(-1)!
    .replace(/^(?:and |but |so )?(?:I|we)\b/i, "");
  if (
    isLookalike(phrase) ||
    NEGATION.test(clause) ||
    SUBCLAUSE.test(` ${clause}`.replace(/^ (?=that|which|who)/, "x "))
  )
    return undefined;
  if (PARTICIPLE.test(clause) && !RESULT.test(clause)) return undefined;
  const isSpan = SPAN.test(date);
  // A later sentence gives background, unless it names the deadline.
  if (
    sentence !== before &&
    sentence.trim() &&
    !/^(?:due|deadline)$/.test(marker) &&
    !RESULT.test(sentence)
  )
    return undefined;

  if (marker === "starting" || marker === "beginning") {
    // In "prepare for the job starting on 1 March" it is the job that starts.
    const isOfSomethingElse = /\b(?:prepare|ready|before)\b|\b(?:for|an?|the|my|our)\b[^,]*$/i.test(
      before,
    );
    return isOfSomethingElse && !/^(?:today|tomorrow)$/.test(date) ? undefined : "start";
  }
  if (marker === "from")
    return /^(?:tomorrow|next )/.test(date) && !/\b(?:an?|the|my|our)\b/i.test(clause)
      ? "start"
      : undefined;
  if (OPENS_WITH_START.test(sentence) && /^(?:in|on|)$/.test(marker)) {
    // "Start a business in six months" is as likely to be the time allowed.
    const isFar =
      daysMeant(date, today, { direction: "future", edge: "first" })[0]! > addDays(today, 31);
    return isSpan && isFar ? undefined : "start";
  }
  if (/\b(?:start|begin)(?:s|ing|ning)?\b/i.test(clause.replace(OPENS_WITH_START, "")))
    return undefined;

  if (marker === "in" || marker === "within") {
    const isRate =
      /^(?:a|1) day$/.test(date) || (/^(?:a|1) week$/.test(date) && /\d/.test(normalized(clause)));
    const isPlain =
      isSpan && !isRate && !HABIT.test(clause) && !NOT_A_COUNTDOWN.test(normalized(clause) + " ");
    return isPlain && !HABIT.test(after.split(/[.,;]/)[0]!) ? "deadline" : undefined;
  }
  if (isSpan && marker !== "due" && marker !== "deadline") return undefined;
  const [reading] = readingsOf(date, today, "future");
  // "By Friday" comes round again with a habit; "by 20 March" does not.
  if (
    HABIT.test(`${sentence} ${after.split(/[.,;]/)[0]}`) &&
    (reading?.missing !== "year" || !/[a-z]{3}/.test(date.replace("the ", "")))
  )
    return undefined;
  if (marker === "on" || marker === "") {
    const isOneDay = !!reading && reading.from === reading.to;
    const isNamed = /\d/.test(date) || hasTime || /^(?:this|next|tomorrow)/.test(date);
    const isTopic =
      /\b(?:essay|report|article|paper|book|talk|presentation|lesson|research|up|reflect) $/i.test(
        clause,
      );
    return isOneDay && isNamed && !(marker === "on" && isTopic) ? "deadline" : undefined;
  }
  return "deadline";
}

/** Words that parse as a date and are something else: a title, an amount, an exam, a fraction. */
function isLookalike({ typed, date, before }: Phrase): boolean {
  const isInQuotes = (before.match(/["“”]/g)?.length ?? 0) % 2 === 1;
  return (
    isInQuotes ||
    /\b(?:Day|Week|Month|Year)s?$|^(?:SAT|SUN|MAR)$/.test(typed) ||
    /^(?:week|month|year|weekend|now)$|^the (?:day|week|month|year|[a-z]{3}|march)$/.test(date) ||
    /\d ?[dhmswy]$|\b(?:hours?|hrs?|minutes?|mins?|seconds?|quarters?|few|several|half|last|ago)\b/.test(
      date,
    ) ||
    /^\d+[-/. ]+\d+$|^\d+\.\d|^\d+(?:st|nd|rd|th)$/.test(date.replace(/^\d\d?\.\d\d?\.\d{4}$/, ""))
  );
}

function dayOfPhrase({ marker, date }: Phrase, role: keyof GoalDates, today: Day): Day | undefined {
  const text = marker === "before" ? `before ${date}` : date;
  const edge = role === "start" ? "first" : "last";
  const [day, other] = daysMeant(text, today, { direction: "future", edge });
  if (!day || other || day < today) return undefined;
  const [reading] = readingsOf(date, today, "future");
  // Said on a Monday, "by Monday" is today or in a week.
  if (reading?.missing === "week" && reading.from === today) return undefined;
  // A date that has just gone by is more likely that day than the same one next year.
  const recentDays = marker === "by" || marker === "before" ? 14 : 90;
  const isRecent = reading?.missing === "year" && daysBetween(today, reading.to) > 365 - recentDays;
  return isRecent && reading.from === reading.to ? undefined : day;
}
