import typescript from "typescript-eslint";

export default [
  { ignores: ["**/kernel.ts"] },
  ...typescript.configs.recommended,
  // AssemblyScript has no enums of strings.
  { rules: { "@typescript-eslint/no-namespace": "off" } },
];
