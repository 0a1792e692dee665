import { defineConfig } from "@playwright/test";
import checks from "./playwright.config";

/** Takes a picture of every screen, in both languages, sizes and themes. */
export default defineConfig(checks, { testMatch: "*.tour.ts", timeout: 300_000 });
