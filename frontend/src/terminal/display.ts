import { FitAddon } from "@xterm/addon-fit";
import { Terminal } from "@xterm/xterm";
import { call } from "../api/client";
import { pause } from "../ui/pause";
import { NoiseFilter } from "./noise";
import { followTheme } from "./theme";
import "@xterm/xterm/css/xterm.css";

const fontSize = 12.5;
const retryMillis = 1000;

/** Cells are measured once, so the font must be there before a Display is made. */
export const fontReady = document.fonts.load(`${fontSize}px "JetBrains Mono"`).catch(() => {});

/** An xterm.js screen that shows the scrollback of the shell or of the serial monitor. */
export class Display {
  readonly terminal: Terminal;
  /** Old output is being drawn, whose questions to the terminal must not be answered again. */
  replaying = false;
  private offset = -1;
  private noise = new NoiseFilter();

  /** It lasts until life ends. */
  constructor(
    host: HTMLElement,
    private readonly serial: boolean,
    life: AbortSignal,
  ) {
    this.terminal = new Terminal({
      fontFamily: getComputedStyle(host).getPropertyValue("--mono"),
      fontSize,
      lineHeight: 1.15,
      scrollback: 10_000,
      minimumContrastRatio: 4.5,
      ...(serial && { disableStdin: true, convertEol: true, cursorInactiveStyle: "none" }),
    });
    followTheme(this.terminal, life);
    const fitter = new FitAddon();
    this.terminal.loadAddon(fitter);
    this.terminal.open(host);
    const fit = () => host.clientHeight > 0 && fitter.fit();
    const sizes = new ResizeObserver(fit);
    sizes.observe(host);
    fit();
    life.addEventListener("abort", () => {
      sizes.disconnect();
      this.terminal.dispose();
    });
  }

  /** Draws output as it comes until the signal ends, and calls drawn after each piece. */
  async follow(signal: AbortSignal, drawn: () => void) {
    while (!signal.aborted) {
      // The window's banner reports an outage.
      const piece = await call("scrollback", { serial: this.serial, offset: this.offset }, signal).catch(() => null);
      if (signal.aborted) return;
      if (!piece) {
        await pause(retryMillis);
        continue;
      }
      this.offset = piece.next;
      this.replaying = piece.fresh === true;
      if (piece.fresh) {
        this.terminal.reset();
        this.noise = new NoiseFilter();
      }
      const bytes = Uint8Array.from(atob(piece.data), (byte) => byte.charCodeAt(0));
      await new Promise<void>((resolve) => this.terminal.write(this.serial ? this.noise.pass(bytes) : bytes, resolve));
      this.replaying = false;
      drawn();
    }
  }
}
