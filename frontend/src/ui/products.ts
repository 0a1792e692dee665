import type { Code, Construct, Extension, State } from "micromark-util-types";
import type { Processor } from "unified";

declare module "unified" {
  interface Data {
    micromarkExtensions?: Extension[];
  }
}

const asterisk = 42;

// Japanese is left out: it has no spaces, so its emphasis always stands between letters.
const endsFactor = /[\p{Script=Latin}\p{Script=Greek}\p{N}µ)\]%°]/u;
const startsFactor = /[\p{Script=Latin}\p{Script=Greek}\dµ(√]/u;

function is(pattern: RegExp, code: Code): boolean {
  return code !== null && code > 0 && pattern.test(String.fromCharCode(code));
}

/** The * of R1*C1, or the ** of 2**10. */
const operator: Construct = {
  tokenize(effects, ok, nok) {
    const before = this.previous;
    const endIf =
      (follows: RegExp): State =>
      (code) => {
        if (!is(follows, code)) return nok(code);
        effects.exit("data");
        return ok(code);
      };
    const second: State = (code) => {
      if (code !== asterisk) return endIf(startsFactor)(code);
      effects.consume(code);
      return endIf(/\d/);
    };
    return (code) => {
      if (!is(endsFactor, before)) return nok(code);
      effects.enter("data");
      effects.consume(code);
      return second;
    };
  },
};

/** A remark plug-in: an asterisk between two factors is arithmetic, and not emphasis. */
export function products(this: Processor) {
  const data = this.data();
  data.micromarkExtensions = [...(data.micromarkExtensions ?? []), { text: { [asterisk]: operator } }];
}
