// @ts-check
// Every JavaScript file that git does not ignore is linted and type-checked, but for those in EXEMPT.

import js from "@eslint/js";
import { defineConfig, globalIgnores, includeIgnoreFile } from "eslint/config";
import globals from "globals";
import { join } from "node:path";

/** Files without types. One that is rewritten leaves this list, and none joins it. */
const EXEMPT = [
  "src/kinecue/studio/page/camera.js",
  "src/kinecue/studio/page/colours.js",
  "src/kinecue/studio/page/feed.js",
  "src/kinecue/studio/page/performer.js",
  "src/kinecue/studio/page/skeleton.js",
];

/**
 * TypeScript's `checkJs` would also check each exempt file that another imports. So files opt in, and must.
 * @type {import("eslint").Rule.RuleModule}
 */
const typeChecked = {
  create: (context) => ({
    Program(node) {
      const comments = context.sourceCode.getAllComments();
      const first = context.sourceCode.getFirstToken(node)?.range[0] ?? Infinity;
      if (!comments.some(({ value, range }) => value.trim() === "@ts-check" && range && range[0] < first)) {
        context.report({ loc: { line: 1, column: 0 }, message: "Begin with // @ts-check, so that types are checked." });
      }
    },
  }),
};

export default defineConfig(includeIgnoreFile(join(import.meta.dirname, ".gitignore")), globalIgnores(EXEMPT), {
  plugins: { js, kinecue: { rules: { "type-checked": typeChecked } } },
  extends: ["js/recommended"],
  languageOptions: { globals: { ...globals.browser, ...globals.nodeBuiltin } },
  rules: {
    "kinecue/type-checked": "error",
    "no-warning-comments": ["error", { terms: ["@ts-nocheck", "@ts-ignore"], location: "start" }],
    eqeqeq: "error",
    "no-var": "error",
    "prefer-const": "error",
  },
});
