import js from "@eslint/js";

const MARKUP = ["innerHTML", "outerHTML", "insertAdjacentHTML"];
const SECURE_CONTEXT_ONLY = ["subtle", "randomUUID", "clipboard", "serviceWorker", "locks"];

export default [
  js.configs.recommended,
  {
    rules: {
      eqeqeq: "error",
      "no-eval": "error",
      "no-var": "error",
      "prefer-const": "error",
      // tsc knows the browser's names, and reports the rest.
      "no-undef": "off",
      "no-restricted-properties": [
        "error",
        ...MARKUP.map((property) => ({ property, message: "Names must stay text: use html()." })),
        ...SECURE_CONTEXT_ONLY.map((property) => ({
          property,
          message: "It is missing on plain HTTP, which is how a LAN reaches the page.",
        })),
      ],
    },
  },
];
