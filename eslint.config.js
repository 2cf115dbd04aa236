import js from "@eslint/js";
import ts from "typescript-eslint";

export default ts.config({ ignores: ["static/dist"] }, js.configs.recommended, ts.configs.recommended, {
  files: ["static/src/**/*.{ts,tsx}"],
  rules: { "@typescript-eslint/explicit-module-boundary-types": "error" },
});
