import react from "@vitejs/plugin-react";
import { defineConfig } from "vitest/config";

export default defineConfig({
  plugins: [react()],
  build: {
    // The content security policy refuses data: fonts.
    assetsInlineLimit: 0,
    // The bundle is read from the binary, so splitting it would gain nothing.
    chunkSizeWarningLimit: 800,
  },
  test: { include: ["src/**/*.test.{ts,tsx}"] },
});
