import { type FormEvent, useId, useMemo, useState } from "react";
import type { Names } from "../api/types.gen";
import { t } from "../words/t";
import type { Lit } from "./visit";

interface Props {
  names: Names;
  lit: Lit;
  onLight: (lit: Lit) => void;
}

/** The field that lights a part or a net. */
export function Light({ names, lit, onLight }: Props) {
  const list = useId();
  const name = lit.part ?? lit.net ?? "";
  const [typed, setTyped] = useState({ over: name, text: name });
  if (typed.over !== name) setTyped({ over: name, text: name });
  const all = useMemo(() => [...new Set([...names.parts, ...names.nets])], [names]);

  function light(text: string) {
    const is = (each: string) => each.toLowerCase().endsWith(text.toLowerCase());
    const part = names.parts.find((each) => each.length === text.length && is(each));
    // A name that is neither gets the near ones of the kind that it looks like.
    if (part || (/^[a-z]{1,3}\d+$/i.test(text) && !names.nets.some(is))) onLight({ part: part ?? text });
    else onLight(text ? { net: text } : {});
  }

  function submit(event: FormEvent) {
    event.preventDefault();
    light(typed.text.trim());
  }

  return (
    <form className="light" onSubmit={submit}>
      <input
        className="field"
        type="search"
        list={list}
        aria-label={t("Light a part or net")}
        placeholder={t("Part or net")}
        spellCheck={false}
        autoComplete="off"
        value={typed.text}
        onChange={({ target: { value }, nativeEvent }) => {
          setTyped({ over: name, text: value });
          // A choice from the list needs no Enter.
          const picked = !(nativeEvent instanceof InputEvent) || nativeEvent.inputType === "insertReplacementText";
          if (value === "" ? name : picked && all.includes(value)) light(value);
        }}
        onKeyDown={(event) => {
          if (event.key !== "Escape" || !typed.text) return;
          event.preventDefault();
          setTyped({ over: name, text: "" });
          light("");
        }}
      />
      <datalist id={list}>
        {all.map((each) => (
          <option key={each} value={each} />
        ))}
      </datalist>
    </form>
  );
}
