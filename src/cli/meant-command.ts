// Recognises words that plainly ask for a command, so that they never become a plan.
// Many goals begin with a command's name, so what follows it must look like its arguments.
import type { Command } from "commander";
import { clip, oneLine } from "../text.ts";

/** What people call each command, when they do not know its name. */
const OTHER_NAMES: Record<string, string> = {
  history: "list ls ll plans goals log all",
  today: "status now todo todos tasks agenda progress",
  week: "calendar schedule upcoming",
  show: "view open get print see display info",
  done: "complete finish finished tick check mark did",
  delete: "rm remove del drop cancel clear",
  edit: "change update rename",
  move: "postpone reschedule snooze defer",
  revise: "replan",
  undo: "revert",
  recall: "search find facts memories memory",
  "--version": "version v",
  "--help":
    "h usage commands man config settings setup init login new create start quit exit hi hello",
};

const WEEKDAY = "(?:mon|tues|wednes|thurs|fri|satur|sun)day";
const MONTH =
  "(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|(?:sept?|nov|dec)(?:ember)?|oct(?:ober)?)";
const DAY = String.raw`tomorrow|yesterday|(?:(?:this|next|last) )?${WEEKDAY}|(?:this|next|last) week(?:end)?|\d{4}-\d\d-\d\d|\d\d?(?:st|nd|rd|th)? ${MONTH}|${MONTH} \d\d?`;
const ASKING =
  "(?:(?:show|list|view|see)(?: me)?|what(?:'?s| is| are| do i have)(?: on| due| left)?)";
const OWN = "(?:(?:all|my|the) )*";

/** Whole phrases, in lower case and without their last punctuation. */
const PHRASES: [pattern: string, command: string][] = [
  ["[-?!./*_]*", "--help"],
  ["help(?: me)?(?: please)?|please help(?: me)?|i need help|show help", "--help"],
  ["what can you do|how does (?:this|it) work|how do i (?:use (?:this|it)|start)", "--help"],
  ["(?:what|which|show) version", "--version"],
  [`(?:${ASKING} )?${OWN}(?:plans|goals|history)|list all`, "history"],
  [
    `(?:${ASKING} )?${OWN}(?:today'?s )?(?:tasks|steps|todos?|agenda|status|progress|plan)(?: (?:for )?today)?`,
    "today",
  ],
  [`(?:${ASKING}|what) (?:today|next|now)|next (?:step|task)s?`, "today"],
  ["what (?:(?:should|do|can|shall) i|to) do(?: today| next| now)?", "today"],
  [`(?:${ASKING} )?${OWN}(?:this week|week|schedule|calendar)`, "week"],
  [`(?:${ASKING} )?${OWN}(?:facts|memories)|what do you (?:know|remember)(?: about me)?`, "recall"],
  ["undo (?:that|it|(?:the |my )?last(?: change| edit| one)?)", "undo"],
  [`(?:delete|remove|clear) ${OWN}(?:last )?plans?`, "delete PLAN"],
  [`export ${OWN}plans?`, "export"],
  ["(?:new|create|add|make)(?: a)?(?: new)? (?:plan|goal)", '"YOUR GOAL"'],
  ["(?:new|create|add)(?: a)?(?: new)? (?:step|task)", "add TITLE"],
];

const STEP = /^\d+\.\d+(?:[-,]\d+(?:\.\d+)?)*,?$/;
const PLAN = /^\d+,?$/;
const MEMORY = /^[fnt]\d+,?$/i;
const FILE = /^\S+\.(?:md|txt|json|ics|csv|pdf)$/i;
const DATE_WORD = new RegExp(
  String.raw`^(?:[\d.,:/+-]|st|nd|rd|th|[ap]m|${MONTH}|${WEEKDAY}|mon|tues?|weds?|thu(?:rs?)?|fri|sat|sun|today|tomorrow|yesterday|noon|morning|evening|(?:h|hr|hour|min|minute|day|week|weekend|month|year)s?|[mwd]|this|next|last|the|an?|of|to|at|in|from|until|and|ago|times)+$`,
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
  const text = oneLine(typed.normalize("NFKC")).replace(/^(?:npx )?task-helper /, "");
  if (!text || text.length > 300) return undefined;
  const phrase = text
    .toLowerCase()
    .replaceAll("’", "'")
    .replace(/[?!.]+$/, "");
  const known = PHRASES.find(([pattern]) => new RegExp(`^(?:${pattern})$`).test(phrase));
  if (known && !commandNames(program).includes(phrase)) return known[1];
  const [, day] = new RegExp(`^(?:${ASKING} )?(${DAY})$`).exec(phrase) ?? [];
  if (day) return `week ${argument([day])}`;

  // "delete plan 1" is `delete 1`, and "mark step 1.2 as done" is `done 1.2`.
  const bare = text.replace(
    /\b(?:plans? #?(?=\d+\b(?!\.\d))|(?:step|task)s? (?=\d+\.\d)|(?:fact|note) (?=[fn]\d))|#(?=\d)/gi,
    "",
  );
  const [first = "", ...rest] = bare
    .replace(/^(?:mark )?(\d+\.\d+) (?:as |is )?(?:done|finished|completed?)$/i, "done $1")
    .replace(/(?<=\w)[?!.]+$/, "")
    .split(" ");
  if (rest.length === 0) return commandForWord(program, first);

  const word = first.toLowerCase();
  const names = commandNames(program);
  const name = names.includes(word) ? word : otherName(word);
  // "Finish 1984" and "Open 24" are goals, so another name for a command needs a surer id.
  const isSure =
    bare !== text ||
    rest.every(
      (each) => STEP.test(each) || MEMORY.test(each) || (/^\d\d?$/.test(each) && name !== "done"),
    );
  if (name && name !== word)
    return isSure && !name.startsWith("-") && rest.every(isId)
      ? [name, ...rest].join(" ")
      : undefined;
  if (name) return withArguments(program, name, rest, bare !== text);
  const slip = names.find((each) => isOneSlip(word, each));
  return slip && rest.every((each) => STEP.test(each)) ? [slip, ...rest].join(" ") : undefined;
}

const isId = (word: string): boolean => [STEP, PLAN, MEMORY].some((id) => id.test(word));

function commandForWord(program: Command, word: string): string | undefined {
  if (STEP.test(word) || PLAN.test(word)) return `show ${Number.parseInt(word)}`;
  if (MEMORY.test(word)) return "recall";
  if (FILE.test(word)) return `plan --file ${argument([word])}`;
  return otherName(word.toLowerCase()) ?? nearestName(program, word);
}

/** A command line, if the words after a command's name are its arguments and not a goal's. */
function withArguments(
  program: Command,
  name: string,
  words: string[],
  hasNamedId: boolean,
): string | undefined {
  const [first = "", ...rest] = words;
  const text = words.join(" ");
  const flags = program.commands.find((each) => each.name() === name)?.options ?? [];
  const hasFlag = words.some((word) => flags.some(({ long }) => long === word.split("=")[0]));
  if (hasFlag || words.every((word) => isId(word) || /^--?[a-z]/.test(word)))
    return `${name} ${text}`;

  const [, title, plan] = /^(.+) to (\d+)$/.exec(text) ?? [];
  if (name === "add" && hasNamedId && title) return `add ${quoted([title])} --plan ${plan}`;
  if (name === "move" && STEP.test(first) && rest.every(isDateWord)) {
    return `move ${first} ${argument([rest.join(" ").replace(/^to /, "")])}`;
  }
  if (name === "revise" && hasNamedId && isId(first)) return `revise ${first} ${quoted(rest)}`;
  if (name === "away" || name === "week")
    return words.every(isDateWord) ? `${name} ${argument(words)}` : undefined;
  if (name === "free" && (first.includes("=") || /^[\d.]+[hm]\d*$/.test(text)))
    return `free ${text}`;
  if (name === "import" && FILE.test(text)) return `import ${argument(words)}`;
  if (name === "help" && commandNames(program).includes(text)) return `help ${text}`;
  if (name === "remember" && /^(?:that|I|I['’]m) /i.test(text))
    return `remember ${quoted([text.replace(/^that /i, "")])}`;
  const [, id = "", format] =
    /^(\d+ )?(?:to |as )?(md|markdown|ics|csv|mermaid)$/i.exec(text) ?? [];
  if (name === "export" && format) return `export ${id}--format ${format.toLowerCase()}`;
  return hasNamedId && STEP.test(first) ? `${name} --help` : undefined;
}

/** The words as one argument for a shell. */
function argument(words: string[]): string {
  return /^[\w./:,=-]+$/.test(words.join(" ")) ? words.join(" ") : quoted(words);
}

function otherName(word: string): string | undefined {
  return Object.keys(OTHER_NAMES).find((name) => OTHER_NAMES[name]!.split(" ").includes(word));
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
