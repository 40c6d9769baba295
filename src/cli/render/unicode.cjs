// CommonJS, because only `require` can load a package on first use without waiting. These three
// load Unicode tables, which takes as long as a whole `--history`.

/** @type {typeof import("string-width").default} */
exports.stringWidth = (text) => require("string-width").default(text);

/** @type {typeof import("wrap-ansi").default} */
exports.wrapAnsi = (text, width, options) => require("wrap-ansi").default(text, width, options);

/** @type {typeof import("cli-truncate").default} */
exports.cliTruncate = (text, width) => require("cli-truncate").default(text, width);
