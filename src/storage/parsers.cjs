// CommonJS, because only `require` can load a package on first use without waiting. A file of
// plain JSON in UTF-8 needs neither of these.

/** @type {typeof import("encoding-sniffer").decodeBuffer} */
exports.decodeBuffer = (bytes, options) => require("encoding-sniffer").decodeBuffer(bytes, options);

/** @type {() => typeof import("jsonc-parser")} */
exports.jsonc = () => require("jsonc-parser");
