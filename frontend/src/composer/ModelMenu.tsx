import { Check, ChevronDown, Cpu, Search } from "lucide-react";
import { Popover } from "radix-ui";
import { type KeyboardEvent, useId, useState } from "react";
import type { AppState } from "../api/types.gen";
import { PopoverBox } from "../ui/floating";
import { about, tokens } from "../ui/format";
import { stepped } from "../ui/keys";
import { ListOption } from "../ui/ListOption";
import { t } from "../words/t";
import { modelChoices, modelInfo } from "./models";

interface Props {
  app: AppState;
  value: string;
  onChange: (model: string) => void;
}

export function ModelMenu({ app, value, onChange }: Props) {
  const [open, setOpen] = useState(false);
  const label = value ? modelInfo(app, value).label : t("Choose a model");
  const choose = (model: string) => {
    setOpen(false);
    onChange(model);
  };
  return (
    <Popover.Root open={open} onOpenChange={setOpen}>
      <Popover.Trigger className="choice choice-model" aria-label={t("Model: {name}", { name: label })}>
        <Cpu />
        <span className="clip">{label}</span>
        <ChevronDown className="choice-chevron" />
      </Popover.Trigger>

      <PopoverBox className="model-menu" aria-label={t("Model")} side="top">
        <ModelList app={app} value={value} onChange={choose} />
      </PopoverBox>
    </Popover.Root>
  );
}

function ModelList({ app, value, onChange }: Props) {
  const id = useId();
  const [query, setQuery] = useState("");
  const [at, setAt] = useState(0);
  const choices = modelChoices(app, value, query);

  const onKeyDown = (event: KeyboardEvent) => {
    const next = stepped(event.key, at, choices.length);
    if (next !== undefined) {
      setAt(next);
      document.getElementById(`${id}-${next}`)?.scrollIntoView({ block: "nearest" });
    } else if (event.key === "Enter" && choices[at]) onChange(choices[at].id);
    else return;
    event.preventDefault();
  };

  return (
    <>
      <div id={id} className="model-list" role="listbox" aria-label={t("Models")}>
        {choices.map((model, i) => (
          <ListOption
            key={model.id}
            id={`${id}-${i}`}
            active={i === at}
            onPointerMove={() => setAt(i)}
            onClick={() => onChange(model.id)}
          >
            <span className="menu-text">
              <span className="clip">{model.label}</span> <small className="clip">{model.id}</small>
            </span>
            {model.window > 0 && <span className="muted small">{about(tokens(model.window), model.estimated)}</span>}
            <span className="menu-check">{model.id === value && <Check />}</span>
          </ListOption>
        ))}
      </div>
      {choices.length === 0 && <p className="menu-label">{t("No model matches. Type an id, as provider/model.")}</p>}
      <label className="model-filter">
        <Search />
        <input
          role="combobox"
          aria-label={t("Filter models")}
          aria-expanded
          aria-controls={id}
          aria-activedescendant={choices[at] && `${id}-${at}`}
          placeholder={t("Filter, or type any model id")}
          spellCheck={false}
          value={query}
          onChange={(event) => {
            setQuery(event.target.value);
            setAt(0);
          }}
          onKeyDown={onKeyDown}
        />
      </label>
    </>
  );
}
