// A goal has a subject of its own. A text made only of the program's words, such as "what's due
// tomorrow" or "tick off 1.2", has none, and its words say which command it asks for.

/** Each command's other names. Alone these are no goal, but "clear my calendar" may be one. */
const VERBS: Record<string, string> = {
  show: "show list view open get print see display info",
  done: "complete completed finish finished tick ticked check mark did",
  "done --undo": "untick uncheck undone reopen",
  delete: "rm remove del drop cancel clear",
  edit: "change update rename set",
  move: "postpone reschedule snooze defer push",
  add: "new create make",
  revise: "replan",
  "archive --undo": "unarchive restore",
  undo: "undo revert redo",
  recall: "search find",
};

/** The things that each command shows. Of several in one text, the first here wins. */
const NOUNS: Record<string, string> = {
  "--version": "version v",
  "--help": "help h usage commands man docs config settings setup init login model models",
  free: "free availability",
  away: "away",
  recall: "facts memories memory know remember",
  "show --timeline": "timeline",
  week: "week weekly calendar schedule upcoming",
  history: "history plans goals log recent",
  today: `today today's todays now next status agenda progress stats summary dashboard inbox
    task tasks step steps todo todos to-do overdue due left behind track do doing done`,
  show: "plan goal latest last current",
};

const FILLERS = `a about all am an and any are as be can could everything first for have how i i'm
  is it me my of off on one please shall should that the there this time to up what what's whats
  which with you`;

/** What people type at a program that they take for a prompt or a chat. */
const REMARKS = "task-helper start stop quit exit q hi hey hello thanks yes no y n ok";

const has = (list: string, word: string): boolean => list.split(/\s+/).includes(word);

function lookUp(table: Record<string, string>, words: string[]): string | undefined {
  return Object.keys(table).find((key) => words.some((word) => has(table[key]!, word)));
}

/** The command for which a word is another name. */
export const commandForVerb = (word: string): string | undefined => lookUp(VERBS, [word]);

/** The command that shows what the words name. */
export const commandForNouns = (words: string[]): string | undefined => lookUp(NOUNS, words);

/** The command that a lone word asks for. */
export function commandForWord(word: string): string | undefined {
  if (has("list ls ll all", word)) return "history";
  if (has(REMARKS, word) || commandForVerb(word) === "add") return "--help";
  return commandForVerb(word) ?? commandForNouns([word]);
}

export function isOwnWord(word: string): boolean {
  return has(FILLERS, word) || (commandForVerb(word) ?? commandForNouns([word])) !== undefined;
}
