import { ArrowDown, ArrowUp, Search } from "lucide-react";
import { type ReactNode, type RefObject, useDeferredValue, useMemo, useRef, useState } from "react";
import type { BOMResponse } from "../api/types.gen";
import { whole } from "../ui/format";
import { Picker } from "../ui/Picker";
import { IconButton } from "../ui/Tip";
import { useNear } from "../ui/useNear";
import { useSize } from "../ui/useSize";
import { t } from "../words/t";
import { Details } from "./Details";
import { arrange, type ColumnName, columns, isPriced, itemsOf, sortBy } from "./items";
import { LineRow } from "./LineRow";

type Scroller = RefObject<HTMLElement | null>;

const blockSize = 40;
const plainColumns: ColumnName[] = ["part", "refs", "value", "need"];
const pricedColumns: ColumnName[] = [...plainColumns, "order", "price", "total", "stock", "source"];

export function Lines({ response, scroller }: { response: BOMResponse; scroller: Scroller }) {
  const [sort, setSort] = useState(sortBy("flags"));
  const [filter, setFilter] = useState("");
  const [open, setOpen] = useState<number | null>(null);
  const words = useDeferredValue(filter);
  const all = useMemo(() => itemsOf(response), [response]);
  const items = useMemo(() => arrange(all, sort, words), [all, sort, words]);
  const priced = isPriced(response.quote);
  const shown = priced ? pricedColumns : plainColumns;
  const sorts: ColumnName[] = ["flags", ...shown];
  const bar = useRef<HTMLDivElement>(null);
  const wide = useSize(bar).width >= (priced ? 880 : 600);
  const span = wide ? shown.length : 2;
  const arrow = sort.descending ? <ArrowDown /> : <ArrowUp />;
  const direction = sort.descending ? "descending" : "ascending";
  const starts = Array.from({ length: Math.ceil(items.length / blockSize) }, (_, block) => block * blockSize);

  const rowsFrom = (start: number) =>
    items.slice(start, start + blockSize).map((item) => (
      <LineRow
        key={item.index}
        item={item}
        priced={priced}
        cells={wide ? shown : null}
        onToggle={() => setOpen(open === item.index ? null : item.index)}
      >
        {open === item.index && <Details item={item} span={span} />}
      </LineRow>
    ));

  return (
    <div>
      <div className="lines-bar" ref={bar}>
        <label>
          <Search />
          <input
            aria-label={t("Filter the lines")}
            placeholder={t("Filter")}
            spellCheck={false}
            value={filter}
            onChange={(event) => setFilter(event.target.value)}
          />
        </label>
        {words && (
          <span className="note" role="status">
            {t("{shown} of {count}", { shown: whole(items.length), count: all.length })}
          </span>
        )}
        <Picker
          name={t("Sort by")}
          icon={<span>{t("Sort:")}</span>}
          options={sorts.map((value) => ({ value, label: columns[value].label }))}
          value={sort.by}
          onChange={(value) => setSort(sortBy(sorts.find((name) => name === value) ?? "flags"))}
        />
        <IconButton
          label={sort.descending ? t("Reverse the order, now descending") : t("Reverse the order, now ascending")}
          onClick={() => setSort(sortBy(sort.by, sort))}
        >
          {arrow}
        </IconButton>
      </div>
      <table className="lines" aria-label={t("Lines")} data-wide={wide || undefined}>
        {wide ? (
          <thead>
            <tr>
              {shown.map((name) => (
                <th key={name} data-column={name} aria-sort={sort.by === name ? direction : undefined}>
                  <button type="button" onClick={() => setSort(sortBy(name, sort))}>
                    {columns[name].label}
                    {sort.by === name && arrow}
                  </button>
                </th>
              ))}
            </tr>
          </thead>
        ) : (
          <colgroup>
            <col />
            <col className="lines-figures" />
          </colgroup>
        )}
        {starts.map((start) => (
          <Block
            key={start}
            scroller={scroller}
            first={start === 0}
            span={span}
            estimate={Math.min(blockSize, items.length - start) * (wide ? 39 : 57)}
            rows={() => rowsFrom(start)}
          />
        ))}
      </table>
      {items.length === 0 && (
        <p className="blank muted">{words ? t("No line matches.") : t("This BOM has no lines.")}</p>
      )}
    </div>
  );
}

interface BlockProps {
  scroller: Scroller;
  first: boolean;
  span: number;
  estimate: number;
  rows: () => ReactNode;
}

/** Rows that exist only while they are near the view. Otherwise a gap of their height stands in. */
function Block({ scroller, first, span, estimate, rows }: BlockProps) {
  const body = useRef<HTMLTableSectionElement>(null);
  const { near, height } = useNear(body, scroller, first, estimate);
  const gap = (
    <tr>
      <td colSpan={span} style={{ height }} />
    </tr>
  );
  return <tbody ref={body}>{near ? rows() : gap}</tbody>;
}
