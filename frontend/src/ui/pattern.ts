/** 25 dots, row by row. */
export type Pattern = readonly boolean[];

export const parsePattern = (rows: string): Pattern => [...rows.replaceAll(" ", "")].map((dot) => dot === "#");

const builtIn = new Map([
  ["reviewer", { hue: "blue", dots: parsePattern(".###. #...# #...# #...# .###.") }],
  ["component-research", { hue: "green", dots: parsePattern("..#.. .#.#. #.#.# .#.#. ..#..") }],
  ["sourcing-bom", { hue: "violet", dots: parsePattern("##### ..... ##### ..... #####") }],
  ["general-purpose", { hue: "teal", dots: parsePattern("#.#.# .#.#. #.#.# .#.#. #.#.#") }],
]);

/** Kept apart, since the built-in types decide which custom patterns are legible, and those must not change. */
const roles = new Map([
  ["manager", { hue: "sand", dots: parsePattern("..#.. ..#.. ##### #...# #...#") }],
  ["worker", { hue: "indigo", dots: parsePattern("..... .###. .###. .###. .....") }],
]);

const customHues = ["pink", "lime", "indigo", "sand"];

/** FNV-1a, with a last mix so that names that differ little look unalike. */
function hash(text: string): number {
  let value = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) value = Math.imul(value ^ text.charCodeAt(i), 0x01000193);
  value = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  return (value ^ (value >>> 13)) >>> 0;
}

function mirrored(bits: number): Pattern {
  return Array.from({ length: 25 }, (_, i) => {
    const column = Math.min(i % 5, 4 - (i % 5));
    return ((bits >>> (Math.floor(i / 5) * 3 + column)) & 1) === 1;
  });
}

/** A pattern must fill its square, and be told from the built-in ones at a glance. */
function legible(dots: Pattern): boolean {
  const lit = dots.filter(Boolean).length;
  const everyRow = [0, 5, 10, 15, 20].every((start) => dots.slice(start, start + 5).includes(true));
  const fullWidth = dots.some((on, i) => on && i % 5 === 0);
  const distinct = [...builtIn.values()].every((other) => dots.filter((on, i) => on !== other.dots[i]).length >= 6);
  return lit >= 10 && lit <= 16 && everyRow && fullWidth && distinct;
}

export function badgeOf(type: string): { hue: string; dots: Pattern } {
  const known = builtIn.get(type) ?? roles.get(type);
  if (known) return known;
  for (let attempt = 0; ; attempt++) {
    const bits = hash(`${type}/${attempt}`);
    const dots = mirrored(bits);
    if (legible(dots)) return { hue: customHues[(bits >>> 20) % customHues.length] ?? "pink", dots };
  }
}
