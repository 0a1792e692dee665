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
  test: { include: ["src/**/*.test.{ts,tsx}"] },
});
