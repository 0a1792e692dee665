import react from "@vitejs/plugin-react";
import { defineConfig } from "vitest/config";

export default defineConfig({
  plugins: [react()],
  build: {
    // The content security policy refuses data: fonts.
    assetsInlineLimit: 0,
    // Code that is loaded later shares classes with the first screen.
    cssCodeSplit: false,
  },
  // The Japanese for Go's texts lies beside the Go code.
  server: { fs: { allow: [".."] } },
  test: { include: ["src/**/*.test.{ts,tsx}"] },
});
