import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { LOGIN, startCalDav } from "./support/caldav.ts";
import { exampleIn } from "./support/docs.ts";
import { startOllama } from "./support/openai.ts";
import { closedAfterTest, sandbox } from "./support/sandbox.ts";

/** What Granite 3.3 2B answered to the page's goal, in order. */
const REPLIES = JSON.parse(readFileSync("test/support/walkthrough-replies.json", "utf8"));
/** A heading that gives the day, or a command with its output. */
const PARTS = /^## \w+day (\d+) January.*|^\$ (task-helper.*)\n(?:(?!\$ |```).*\n)*/gm;
const HOST = "dav.example.org";

/** What the page says was done on Monday evening. */
function usePhone(phone) {
  for (const title of ["Return the library books", "Stretch"])
    phone.tick(title, "2027-01-04T19:00:00Z");
  phone.type("Ring the vet by friday 10m");
}

it("prints what the walk-through shows, day by day", async () => {
  const { env, shell, write } = await sandbox();
  write("list.md", exampleIn("walkthrough", "markdown"));
  const account = closedAfterTest(await startCalDav());
  const ollama = closedAfterTest(await startOllama({ billions: 3 }, ...REPLIES));
  Object.assign(env, {
    OLLAMA_HOST: ollama.url,
    TASK_HELPER_MODEL: "ollama:granite3.3:2b",
    TASK_HELPER_EMBEDDER: "none",
    TASK_HELPER_CALDAV_USER: LOGIN.user,
    TASK_HELPER_CALDAV_PASSWORD: LOGIN.password,
    COLUMNS: "88",
  });

  const page = readFileSync("docs/walkthrough.md", "utf8");
  const parts = [];
  for (const [text, day, command] of page.matchAll(PARTS)) {
    if (day) {
      const morning = `2027-01-${day.padStart(2, "0")}T08:00:00Z`;
      if (morning > env.TEST_NOW || parts.length === 0) env.TEST_NOW = morning;
      if (day === "5") usePhone(account.phone);
      parts.push(text);
      continue;
    }
    // The history is in order of time, so each command runs a minute after the last.
    env.TEST_NOW = new Date(Date.parse(env.TEST_NOW) + 60_000).toISOString();
    const { code, stdout } = await shell(
      `${command.replace("task-helper", "th").replace(`https://${HOST}`, account.url)} 2>&1`,
    );
    expect(code, stdout).toBe(0);
    parts.push(`$ ${command}\n${stdout.replaceAll(new URL(account.url).host, HOST)}`);
  }
  expect(ollama.requests.filter(({ url }) => url === "/api/chat")).toHaveLength(REPLIES.length);
  await expect(page.replace(PARTS, () => parts.shift())).toMatchFileSnapshot(
    "../docs/walkthrough.md",
  );
});

it("is where the README's transcripts come from", () => {
  const blocks = readFileSync("README.md", "utf8").match(/(?<=```console\n)[^`]+/g);
  expect(readFileSync("docs/walkthrough.md", "utf8").split("\n")).toEqual(
    expect.arrayContaining(blocks.join("").split("\n")),
  );
});
