import type { ITheme, Terminal } from "@xterm/xterm";

function currentTheme(): ITheme {
  const style = getComputedStyle(document.documentElement);
  const token = (name: string) => style.getPropertyValue(`--${name}`).trim();
  const [red, green, yellow, blue, magenta, cyan] = ["red", "green", "amber", "blue", "violet", "teal"].map(token);
  const light = style.colorScheme === "light";
  return {
    background: token("sunken"),
    foreground: token("text"),
    cursor: token("accent"),
    cursorAccent: token("on-accent"),
    selectionBackground: `${token("accent")}55`,
    scrollbarSliderBackground: token("line-strong"),
    scrollbarSliderHoverBackground: token("idle"),
    scrollbarSliderActiveBackground: token("idle"),
    black: token(light ? "text" : "line"),
    white: token(light ? "line" : "text"),
    brightBlack: token("muted"),
    brightWhite: "#ffffff",
    ...{ red, green, yellow, blue, magenta, cyan },
    ...{ brightRed: red, brightGreen: green, brightYellow: yellow },
    ...{ brightBlue: blue, brightMagenta: magenta, brightCyan: cyan },
  };
}

/** Keeps a terminal in the page's colours until the signal ends. */
export function followTheme(terminal: Terminal, signal: AbortSignal) {
  const apply = () => {
    terminal.options.theme = currentTheme();
  };
  apply();
  matchMedia("(prefers-color-scheme: light)").addEventListener("change", apply, { signal });
  const chosen = new MutationObserver(apply);
  chosen.observe(document.documentElement, { attributes: true });
  signal.addEventListener("abort", () => chosen.disconnect());
}
