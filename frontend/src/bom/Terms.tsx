import { useMemo, useState } from "react";
import type { Terms } from "../api/types.gen";
import { useKept } from "../panel/state";
import { useStore } from "../store/store";
import { sentences } from "../ui/format";
import { t } from "../words/t";

const fields = [
  {
    name: "boards",
    label: t("Boards"),
    usual: 1,
    shape: /^[1-9]\d{0,5}$/,
    rule: t("Enter a whole number from 1 to 999999."),
  },
  {
    name: "sparesPercent",
    label: t("Spares %"),
    usual: 0,
    shape: /^(100|\d\d?(\.\d\d?)?)$/,
    rule: t("Enter a number from 0 to 100."),
  },
  { name: "lowStock", label: t("Low stock under"), usual: 0, shape: /^\d{1,9}$/, rule: t("Enter a whole number.") },
] as const;

type Field = (typeof fields)[number];

export function useTerms(project: string): [Terms, (terms: Terms) => void] {
  const [kept, keep] = useKept(project, "terms");
  // The demo's conversation is about 50 boards and stock under 500.
  const start = useStore((state) => (state.app?.project?.demo ? "50 0 500" : ""));
  const terms = useMemo(() => {
    const texts = (kept || start).split(" ");
    const read = { boards: 0, sparesPercent: 0, lowStock: 0 };
    for (const [index, { name, shape, usual }] of fields.entries()) {
      read[name] = shape.test(texts[index] ?? "") ? Number(texts[index]) : usual;
    }
    return read;
  }, [kept, start]);
  return [terms, (next) => keep(fields.map(({ name }) => next[name]).join(" "))];
}

export function TermFields({ terms, onChange }: { terms: Terms; onChange: (terms: Terms) => void }) {
  return (
    <div className="terms">
      {fields.map((field) => (
        <Term
          key={field.name}
          field={field}
          value={terms[field.name]}
          onChange={(value) => onChange({ ...terms, [field.name]: value })}
        />
      ))}
    </div>
  );
}

// A Japanese keyboard gives full-width digits, and a European one a decimal comma.
const plain = (text: string) => text.normalize("NFKC").trim().replace(",", ".");

function Term({ field, value, onChange }: { field: Field; value: number; onChange: (value: number) => void }) {
  const [draft, setDraft] = useState<string | null>(null);
  const wrong = Boolean(draft) && !field.shape.test(plain(draft ?? ""));
  return (
    <>
      <label className="term field">
        {field.label}
        <input
          inputMode="decimal"
          aria-invalid={wrong}
          value={draft ?? value}
          onFocus={(event) => event.target.select()}
          onBlur={() => setDraft(null)}
          onChange={({ target }) => {
            setDraft(target.value);
            if (field.shape.test(plain(target.value))) onChange(Number(plain(target.value)));
          }}
        />
      </label>
      {wrong && (
        <p className="note red" role="alert">
          {sentences(field.rule, t("Still using {value}.", { value }))}
        </p>
      )}
    </>
  );
}
