import type { AppState, ModelInfo } from "../api/types.gen";
import { said } from "../words/said";
import { t } from "../words/t";

type Known = Pick<AppState, "models" | "plan">;
type Model = Omit<ModelInfo, "label"> & { label: string };

export function modelInfo({ models }: Known, id: string): Model {
  const known = models.find((model) => model.id === id) ?? { id, label: id.slice(id.indexOf("/") + 1), window: 0 };
  return { ...known, label: said(known.label) };
}

export function matches(model: Model, query: string): boolean {
  const text = `${model.label} ${model.id}`.toLowerCase();
  return query
    .toLowerCase()
    .split(/\s+/)
    .every((word) => text.includes(word));
}

/** The plan's models that match, the current one first; then what was typed, as an id of its own. */
export function modelChoices(known: Known, current: string, query: string): Model[] {
  const ids = [...new Set([current, ...known.plan])].filter(Boolean);
  const found = ids.map((id) => modelInfo(known, id)).filter((model) => matches(model, query));
  const typed = query.trim();
  if (!typed || /\s/.test(typed)) return found;
  // A bare id means the provider in use.
  const id = typed.includes("/") ? typed : current.slice(0, current.indexOf("/") + 1) + typed;
  const exact = found.find((model) => model.id === id);
  if (exact) return [exact, ...found.filter((model) => model !== exact)];
  return [...found, { id, label: t("Use “{name}”", { name: typed }), window: 0 }];
}
