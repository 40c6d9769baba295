// Recognises words that plainly ask for a command, so that they never become a plan.
// Many goals begin with a command's name, so what follows it must look like its arguments.
import type { Command } from "commander";
import { clip, oneLine } from "../text.ts";
import { commandForNouns, commandForVerb, commandForWord, isOwnWord } from "./own-words.ts";

const WEEKDAY = "(?:mon|tues|wednes|thurs|fri|satur|sun)day";
const MONTH =
  "(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|(?:sept?|nov|dec)(?:ember)?|oct(?:ober)?)";
const DAY = new RegExp(
  String.raw`\b(?:tomorrow|yesterday|(?:(?:this|next|last) )?(?:${WEEKDAY}|mon|tues?|weds?|thu(?:rs)?|fri)|(?:next|last) week|(?:this|next|last) weekend|\d{4}-\d\d-\d\d|\d\d?(?:st|nd|rd|th)? ${MONTH}|${MONTH} \d\d?)\b`,
);

/** Whole phrases, in lower case and without their last punctuation. */
const PHRASES: [pattern: RegExp, command: string][] = [
  [/^[-?!./*_]*$|^i need help$|^plan help$|^(?:hi|hello) there$/, "--help"],
  [/^(?:what can you do|how does (?:this|it) work|how do i (?:use (?:this|it)|start))$/, "--help"],
  [/^(?:new|create|add|make)(?: me)?(?: a)?(?: new)? (?:plan|goal)$/, "plan --help"],
];

const STEP = /^\d+\.\d+(?:[-,]\d+(?:\.\d+)?)*,?$/;
const PLAN = /^\d+,?$/;
const MEMORY = /^[fnt]\d+,?$/i;
const FILE = /^\S+\.(?:md|txt|json|ics|csv|pdf)$/i;
const DATE_WORD = new RegExp(
  String.raw`^(?:[\d.,:/+-]|st|nd|rd|th|[ap]m|${MONTH}|${WEEKDAY}|mon|tues?|weds?|thu(?:rs?)?|fri|sat|sun|today|tomorrow|yesterday|noon|morning|evening|(?:h|hr|hour|min|minute|day|week|weekend|month|year)s?|[mwd]|this|next|last|the|an?|of|to|at|in|for|from|until|and|ago|times)+$`,
  "i",
);

/** Whether a word can be a piece of a typed date, time or duration. */
export function isDateWord(word: string): boolean {
  return word.length < 30 && DATE_WORD.test(word);
}

export function quoted(words: string[]): string {
  return `"${clip(oneLine(words.join(" ")), 200).replace(/["$`\\]/g, "\\$&")}"`;
}

export function commandNames(program: Command): string[] {
  return [...program.commands.flatMap((each) => [each.name(), ...each.aliases()]), "help"];
}

/** The command line that a text asks for, without the program's name. None if it can be a goal. */
export function meantCommand(program: Command, typed: string): string | undefined {
  const text = oneLine(typed.normalize("NFKC"))
    .replaceAll("’", "'")
    .replace(/^(?:npx )?(?:task-helper|th) /, "");
  if (!text || text.length > 300) return undefined;
  const sentence = text.replace(/[?!.]+$/, "");
  const known = PHRASES.find(([pattern]) => pattern.test(sentence.toLowerCase()));
  if (known) return known[1];

  // "delete plan 1" is `delete 1`.
  const bare = sentence.replace(
    /\b(?:plans? #?(?=\d+\b(?!\.\d))|(?:step|task)s? (?=\d+\.\d)|(?:fact|note) (?=[fn]\d))|#(?=\d)/gi,
    "",
  );
  const words = bare.split(" ");
  const hasNamedId = bare !== sentence;
  if (/^[a-z,/-]+=[\d.:hm+-]+(?: |$)/i.test(bare)) return `free ${bare}`;
  return words.length === 1
    ? loneWord(program, bare)
    : (withArguments(program, words, hasNamedId) ?? inOwnWords(program, bare, hasNamedId));
}

const isId = (word: string): boolean => [STEP, PLAN, MEMORY].some((id) => id.test(word));

function loneWord(program: Command, typed: string): string | undefined {
  if (STEP.test(typed) || PLAN.test(typed)) return `show ${Number.parseInt(typed)}`;
  if (MEMORY.test(typed)) return "recall";
  if (FILE.test(typed)) return `plan --file ${argument([typed])}`;
  const word = typed.toLowerCase().replace(/^[-–—/:]+/, "");
  if (commandNames(program).includes(word)) return word;
  if (DAY.exec(word)?.[0] === word) return `week ${word}`;
  return commandForWord(word) ?? nearestName(program, word);
}

/** A command line, if the words after a command's name are its arguments and not a goal's. */
function withArguments(
  program: Command,
  [typedName = "", ...words]: string[],
  hasNamedId: boolean,
): string | undefined {
  const name = typedName.toLowerCase();
  const names = commandNames(program);
  const [first = "", ...rest] = words;
  const text = words.join(" ");
  const flags = program.commands.find((each) => each.name() === name)?.options ?? [];
  const hasFlag = words.some((word) => flags.some(({ long }) => long === word.split("=")[0]));
  const areIds = words.every((word) => isId(word) || /^--?[a-z]/.test(word));
  if (names.includes(name) && (hasFlag || (areIds && name !== "add"))) return `${name} ${text}`;

  const command = names.includes(name) ? name : commandForVerb(name);
  if (!command) {
    const slip = names.find((each) => isOneSlip(name, each));
    return slip && words.every((word) => STEP.test(word)) ? `${slip} ${text}` : undefined;
  }
  if (command === "move" && STEP.test(first) && rest.length > 0 && rest.every(isDateWord)) {
    return `move ${first} ${argument([rest.join(" ").replace(/^(?:to|until) /, "")])}`;
  }
  if (command === "revise" && hasNamedId && isId(first) && rest.length > 0) {
    return `revise ${first} ${quoted(rest)}`;
  }
  // "Change 1.2 to 30 minutes" has an id. "Drop 2.5 kg" has none.
  const hasId = isId(first) && (hasNamedId || (STEP.test(first) && rest[0] === "to"));
  if (hasId && command === "edit") return "edit --help";
  return withText(program, name, text, hasNamedId);
}

/** The commands that take something other than ids. */
function withText(
  program: Command,
  name: string,
  text: string,
  hasNamedId: boolean,
): string | undefined {
  const areDates = text.split(" ").every(isDateWord);
  const [, title, plan] = /^(.+) to (?:(\d+)|(?:my |the )?inbox)$/i.exec(text) ?? [];
  if (name === "add" && title && (hasNamedId || !plan)) {
    return `add ${quoted([title])}${plan ? ` --plan ${plan}` : ""}`;
  }
  if ((name === "away" || name === "week") && areDates) return `${name} ${argument([text])}`;
  if (name === "free" && /^\S+=|^[\d.]+[hm]\d*$/.test(text)) return `free ${text}`;
  if (name === "free" && areDates && /\d/.test(text)) return "free --help";
  if (name === "import" && (FILE.test(text) || text === "-")) return `import ${argument([text])}`;
  if (name === "help" && commandNames(program).includes(text)) return `help ${text}`;
  if (name === "remember" && /^(?:that )?I(?:'m)? |^that (?:my|we) /i.test(text)) {
    return `remember ${quoted([text.replace(/^that /i, "")])}`;
  }
  const [, id = "", format] =
    /^(\d+ )?(?:to |as )?(md|markdown|ics|csv|mermaid)$/i.exec(text) ?? [];
  return name === "export" && format ? `export ${id}--format ${format.toLowerCase()}` : undefined;
}

/** The command for a text that has only our words, ids and a day. */
function inOwnWords(program: Command, text: string, hasNamedId: boolean): string | undefined {
  const names = commandNames(program);
  const [day] = DAY.exec(text.toLowerCase()) ?? [];
  const all = text.toLowerCase().replace(DAY, "").split(" ").filter(Boolean);
  const ids = all.filter(isId);
  const words = all.filter((word) => !isId(word));
  if (!words.every((word) => isOwnWord(word) || names.includes(word))) return undefined;
  // "Plan my week" is a goal.
  if (words[0] === "plan") return undefined;

  const isAction = (word: string): boolean => names.includes(word) && !commandForNouns([word]);
  const verb = words.map((word) => (isAction(word) ? word : commandForVerb(word))).find(Boolean);
  if (ids.length > 0) {
    const command = verb ?? (words.includes("done") ? "done" : "show");
    // "Finish 1984" and "Do 50" are goals, so a plain number needs more to be an id.
    const takesPlan = (verb !== undefined && verb !== "done") || words[0] === "done";
    const isSure = ids.every((id) => !PLAN.test(id) || (takesPlan && id.length <= 2));
    if (!hasNamedId && !isSure) return undefined;
    return command === "show" ? loneWord(program, ids[0]!) : `${command} ${ids.join(" ")}`;
  }
  const isQuestion = /^(?:what|which|how|am)\b/.test(words[0] ?? "");
  if (/^(?:get|make|be)$/.test(words[0] ?? "")) return undefined;
  // "Goal A" and "first task" are labels, as a script might give them.
  if (!verb && !isQuestion && /^(?:goal|task) |(?:first|a|my) (?:goal|task)$/i.test(text)) {
    return undefined;
  }
  if (verb && verb !== "show" && !isQuestion) return withoutIds(verb, words, names);
  const shown = commandForNouns(words) ?? (verb && "history");
  if (!day) return shown;
  return `${shown === "away" ? "away" : "week"} ${argument([day])}`;
}

/** "Delete all my plans" asks for a command. "Move next month" and "Set my goals" do not. */
function withoutIds(verb: string, words: string[], names: string[]): string | undefined {
  const isOurs = words.some((word) => /^(?:plans?|step|task|free)$/.test(word));
  const isAboutAll = names.includes(words[0]!) && !/^(?:move|add|repair|revise)$/.test(verb);
  if (verb === "undo") return "undo";
  if (!isOurs && !isAboutAll) return undefined;
  return words.includes("free") ? "free --help" : `${verb.split(" ")[0]} --help`;
}

/** The words as one argument for a shell. */
function argument(words: string[]): string {
  return /^[\w./:,=-]+$/.test(words.join(" ")) ? words.join(" ") : quoted(words);
}

/** The command that a word is, begins, or is one slip from. */
export function nearestName(program: Command, typed: string): string | undefined {
  const [word, names] = [typed.toLowerCase(), commandNames(program)];
  return (
    names.find((name) => name === word) ??
    names.find((name) => word.length >= 3 && name.startsWith(word)) ??
    names.find((name) => isOneSlip(word, name))
  );
}

/** One letter added, dropped or changed, or two neighbours swapped. */
function isOneSlip(word: string, name: string): boolean {
  let same = 0;
  while (same < word.length && word[same] === name[same]) same++;
  const [a, b] = [word.slice(same), name.slice(same)];
  const swapped = `${a[1]}${a[0]}${a.slice(2)}`;
  return a.slice(1) === b || a === b.slice(1) || a.slice(1) === b.slice(1) || swapped === b;
}
