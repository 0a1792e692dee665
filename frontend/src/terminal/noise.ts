// biome-ignore-all lint/suspicious/noControlCharactersInRegex: a terminal's sequences are made of them

/** A control sequence, a window title, any other escape, or a control that shifts the character set or opens a string. */
const sequence =
  /\x1b(?:\[[0-?]{0,64}[ -/]?[@-~]|\]\d{1,4};[^\x07\x1b\n]{0,256}(?:\x07|\x1b\\)|[ -/]?[0-~])?|[\x0e\x80-\x9f]/g;
/** The start of one, whose rest may come with the next piece. */
const unfinished = /\x1b(?:\[[0-?]{0,64}[ -/]?|\](?:\d{1,4}(?:;[^\x07\x1b\n]{0,256}\x1b?)?)?|[ -/])?$/;
/** Colours, moves of the cursor and erasures, but not the code that conceals text. */
const harmless = /^\x1b\[(?!0?8m)[\d;:]*[mA-HJKP@f]$/;

/**
 * Leaves a board the sequences that cannot affect what it prints later. At a reset or a wrong baud rate it sends
 * random bytes, which could open a string that never ends, or switch the screen or the character set for good.
 */
export class NoiseFilter {
  private readonly decoder = new TextDecoder();
  private held = "";

  pass(bytes: Uint8Array): string {
    const text = this.held + this.decoder.decode(bytes, { stream: true });
    this.held = unfinished.exec(text)?.[0] ?? "";
    return text
      .slice(0, text.length - this.held.length)
      .replace(sequence, (found) => (harmless.test(found) ? found : ""));
  }
}
