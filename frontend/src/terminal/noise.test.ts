import { expect, test } from "vitest";
import { NoiseFilter } from "./noise";

/** What the screen gets, which must not depend on how the bytes were split. */
function shown(sent: string): string {
  const bytes = new TextEncoder().encode(sent);
  const filter = new NoiseFilter();
  const whole = new NoiseFilter().pass(bytes);
  expect(Array.from(bytes, (byte) => filter.pass(Uint8Array.of(byte))).join("")).toBe(whole);
  return whole;
}

test.each([
  ...["\x1bP", "\x1b]", "\x1bX", "\x1b^", "\x1b_", "\x90", "\x9d", "\x1b\x1bP"],
  ...["\x1b(0", "\x0e", "\x1bc", "\x1b[?1049h", "\x1b[1;2r", "\x1b[8m", "\x1b]0;root@board\x07", "\x1b]2;title\x1b\\"],
])("%j leaves the text around it as it is", (noise) => {
  expect(shown(`before${noise}after\r\nlater`)).toBe("beforeafter\r\nlater");
});

test("a title that never ends gives way at the end of its line", () => {
  expect(shown("\x1b]0;noise\r\nlater")).toBe("0;noise\r\nlater");
});

test("colours, line editing and any script pass", () => {
  const log = "\x1b[0;32mI (31) 起動\x1b[0m\r\n\x1b[38;5;8muart:~$ \x1b[8D\x1b[J";
  expect(shown(log)).toBe(log);
});
