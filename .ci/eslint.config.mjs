import js from "@eslint/js";

export default [
  js.configs.recommended,
  {
    languageOptions: { ecmaVersion: 2021, sourceType: "script" },
    rules: {
      eqeqeq: "error",
      "no-eval": "error",
      "no-new-func": "error",
      "no-var": "error",
      "prefer-const": ["error", { destructuring: "all" }],
      // The files of one script share one scope, which ESLint cannot see across. tsc checks their names.
      "no-undef": "off",
      "no-unused-vars": ["error", { vars: "local" }],
    },
  },
  { files: ["**/*.mjs"], languageOptions: { sourceType: "module" } },
];
