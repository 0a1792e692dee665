import { toJsxRuntime } from "hast-util-to-jsx-runtime";
import armasm from "highlight.js/lib/languages/armasm";
import bash from "highlight.js/lib/languages/bash";
import c from "highlight.js/lib/languages/c";
import cmake from "highlight.js/lib/languages/cmake";
import cpp from "highlight.js/lib/languages/cpp";
import diff from "highlight.js/lib/languages/diff";
import dts from "highlight.js/lib/languages/dts";
import go from "highlight.js/lib/languages/go";
import ini from "highlight.js/lib/languages/ini";
import json from "highlight.js/lib/languages/json";
import lisp from "highlight.js/lib/languages/lisp";
import makefile from "highlight.js/lib/languages/makefile";
import markdown from "highlight.js/lib/languages/markdown";
import python from "highlight.js/lib/languages/python";
import rust from "highlight.js/lib/languages/rust";
import typescript from "highlight.js/lib/languages/typescript";
import verilog from "highlight.js/lib/languages/verilog";
import vhdl from "highlight.js/lib/languages/vhdl";
import xml from "highlight.js/lib/languages/xml";
import yaml from "highlight.js/lib/languages/yaml";
import { createLowlight } from "lowlight";
import type { ReactNode } from "react";
import { Fragment, jsx, jsxs } from "react/jsx-runtime";

const lowlight = createLowlight({
  armasm,
  bash,
  c,
  cmake,
  cpp,
  diff,
  dts,
  go,
  ini,
  json,
  lisp,
  makefile,
  markdown,
  python,
  rust,
  typescript,
  verilog,
  vhdl,
  xml,
  yaml,
});

lowlight.registerAlias({
  armasm: ["s", "asm"],
  bash: ["shell", "console"],
  cpp: ["ino", "arduino"],
  dts: ["dtsi", "overlay", "devicetree"],
  ini: ["conf", "cfg"],
  lisp: ["kicad_sch", "kicad_pcb", "kicad_sym", "kicad_mod"],
  json: ["kicad_pro"],
  python: ["zen", "zener", "starlark"],
  typescript: ["js", "javascript"],
  vhdl: ["vhd"],
});

/** The code as coloured text, or as it is in a language that is not known. */
export function highlight(code: string, language: string): ReactNode {
  if (!lowlight.registered(language)) return code;
  return toJsxRuntime(lowlight.highlight(language, code), { Fragment, jsx, jsxs });
}
