import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { readDocument, titleOf } from "../../src/cli/input.ts";
import { sandbox, temporaryFolder } from "../support/sandbox.ts";

function read(name, content) {
  const path = join(temporaryFolder(), name);
  writeFileSync(path, Buffer.from(content, "latin1"));
  return readDocument(path, {});
}

describe("the title of a document", () => {
  it.each([
    "Move house\nby March",
    "\n# **Move house** #\n\n- [ ] Buy boxes",
    "Move house\n==========",
    "Move house:\n1. Buy boxes",
    '---\ntags: [home]\ntitle: "Move house"\n---\n# Notes',
    "---\ndate: 2027-01-04\n---\n\n# Move house",
    "+++\ntitle = 'Move house'\n+++\nNotes",
    "---\nMove house\n---\nNotes",
    "<!-- a draft\nfrom May -->\n![](van.png)\n## [Move house](https://example.com)",
    "- [ ] Move house",
  ])("is found in %j", (text) => expect(titleOf(text)).toBe("Move house"));

  it("is all the items of a checklist that has no heading", () => {
    expect(titleOf("- [x] Buy boxes\n  big ones\n- [ ] Book a van")).toBe("Buy boxes; Book a van");
  });

  it("is the goal of a plan from a file", async () => {
    const { json, write } = await sandbox();
    write("notes.md", "\ufeff---\r\ntitle: Move house\r\n---\r\n- [ ] Buy boxes\r\n");
    expect((await json("plan", "--file", "notes.md")).goal).toBe("Move house");
  });
});

describe("a document", () => {
  it("is the text of a web page", async () => {
    const page = `<!DOCTYPE html><html><head><style>p { color: red }</style></head><body>
      <nav>Home</nav><h1>Caf&eacute; plan</h1><script>track()</script>
      <ul><li>Buy <a href="/b">beans</a> &amp; milk</ul>
      <table><tr><td>Rent</td><td>900</td><tr><td>Cups</td><td>40</td></table>`;
    const lines = (await read("saved", page)).split(/\s*\n\s*/);
    expect(lines).toEqual(["Café plan", "* Buy beans & milk", "Rent 900", "Cups 40"]);
  });

  it("keeps the tags in a text that is not a page", async () => {
    expect(await read("notes.md", "<b>Learn</b> what <div> does")).toContain("<div>");
  });

  it.each([
    ["{\\rtf1\\ansi Move house}", "RTF"],
    ["PK\x03\x04\x14\x00[Content_Types].xml\x00word/document.xml", ".docx"],
    ["PK\x03\x04\x14\x00photos/a.jpg", "ZIP"],
    ["\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\x00", ".doc"],
    ["<html><body><script>app()</script></body></html>", "web page with no text"],
  ])("is refused by the name of its format, whatever the file is called: %j", (bytes, format) =>
    expect(read("notes.txt", bytes)).rejects.toThrow(format),
  );
});
