import { Search } from "lucide-react";
import { Fragment, type KeyboardEvent, useEffect, useState } from "react";
import { show } from "../store/store";
import { Modal } from "../ui/Dialog";
import { Failure } from "../ui/Failure";
import { stepped } from "../ui/keys";
import { ListOption } from "../ui/ListOption";
import { t } from "../words/t";
import { type Result, useResults } from "./results";
import "./find.css";

function choose(result: Result) {
  show(null);
  result.run();
}

/** One field that finds commands, threads and what was said in them. */
export function Find() {
  const [query, setQuery] = useState("");
  const [at, setAt] = useState(0);
  const { results, searching, error } = useResults(query.trim());
  const chosen = results[at];
  const active = chosen && `found-${at}`;
  useEffect(() => {
    if (active) document.getElementById(active)?.scrollIntoView({ block: "nearest" });
  }, [active]);

  const onKeyDown = (event: KeyboardEvent) => {
    const next = stepped(event.key, at, results.length);
    if (next !== undefined) setAt(next);
    else if (event.key === "Enter" && chosen) choose(chosen);
    else return;
    event.preventDefault();
  };
  const label = t("Find a command, a thread or a message");
  return (
    <Modal size="find" label={t("Find")}>
      <div className="find-field">
        <Search />
        <input
          role="combobox"
          aria-label={label}
          aria-expanded={results.length > 0}
          aria-controls="found"
          aria-activedescendant={active}
          placeholder={label}
          data-autofocus
          value={query}
          onChange={({ target }) => {
            setQuery(target.value);
            setAt(0);
          }}
          onKeyDown={onKeyDown}
        />
      </div>
      <Failure error={error} />
      <p className="find-none muted" role="status">
        {results.length === 0 && (searching ? t("Searching…") : t("Nothing found."))}
      </p>
      <div
        id="found"
        className="find-list"
        role="listbox"
        aria-label={t("Results")}
        tabIndex={0}
        hidden={results.length === 0}
      >
        {results.map((result, i) => (
          <Fragment key={result.key}>
            {result.group !== results[i - 1]?.group && (
              <div className="menu-label" aria-hidden>
                {result.group}
              </div>
            )}
            <ListOption
              id={`found-${i}`}
              active={i === at}
              onPointerMove={() => setAt(i)}
              onClick={() => choose(result)}
            >
              {result.icon}
              <span className="menu-text">
                <span className="clip">{result.label}</span>{" "}
                {result.detail && <small className="clip">{result.detail}</small>}
              </span>
            </ListOption>
          </Fragment>
        ))}
      </div>
    </Modal>
  );
}
