import { Chalk } from "chalk";
import { expect, it } from "vitest";
import { renderMarkdown } from "../../src/cli/render/markdown.ts";

const render = (text, width = 32) =>
  renderMarkdown({ color: new Chalk({ level: 0 }), width }, text).join("\n");

it("lays out each kind of block", () => {
  const text = [
    "## This **week**",
    "Run *easy* for ~20 min, then 2 * 3 strides & a <stretch>.\nSee [the map](http://localhost/map).",
    "9. Buy shoes that fit well and do not rub\n   - [x] Measure\n   - [ ] Try `two` pairs\n10. Run",
    "> Rest if it hurts",
    "```sh\ntask-helper done 1.1 **\n```",
    "| Day | km |\n|---|--:|\n| 火曜 | 5 |\n| Sunday | 12 |",
  ].join("\n\n");
  expect(render(text)).toMatchInlineSnapshot(`
    "This week

    Run easy for ~20 min, then 2 * 3
    strides & a <stretch>.
    See the map
    (http://localhost/map).

     9. Buy shoes that fit well and
        do not rub
        ✓ Measure
        ○ Try \`two\` pairs
    10. Run

    │ Rest if it hurts

      task-helper done 1.1 **

    Day     km
    ──────  ──
    火曜     5
    Sunday  12"
  `);
});

it("turns a table that is too wide into labelled lines", () => {
  expect(render("| Day | Work |\n|-|-|\n| Monday | Sand the door |", 20)).toBe(
    "Day: Monday\nWork: Sand the door",
  );
});

it("keeps the stars of a multiplication", () => {
  expect(render("2*3*4 is *24 in all*")).toBe("2*3*4 is 24 in all");
});

it("lets no escape sequence through", () => {
  expect(render("Red \x1b[31malert\x1b]0;x\x07 [a](b\x9b) &#27;[2J")).toBe(
    "Red alert a (b) &#27;[2J",
  );
});
