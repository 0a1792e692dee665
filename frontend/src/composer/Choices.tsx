import { Box, FilePen, Gauge, Hand, ListChecks, ShieldOff } from "lucide-react";
import type { Mode } from "../api/types.gen";
import { type Option, Picker } from "../ui/Picker";
import { t } from "../words/t";

interface Props<Value> {
  value: Value;
  onChange: (value: Value) => void;
}

const modes: Option<Mode>[] = [
  { value: "plan", label: t("Plan#mode"), hint: t("Reads the project and writes specs only"), icon: <ListChecks /> },
  { value: "default", label: t("Ask first"), hint: t("Asks before edits and commands"), icon: <Hand /> },
  { value: "acceptEdits", label: t("Accept edits"), hint: t("Edits files; asks before commands"), icon: <FilePen /> },
  {
    value: "auto",
    label: t("Auto"),
    hint: t("Edits, and runs commands in a sandbox; asks to leave it"),
    icon: <Box />,
  },
  {
    value: "bypassPermissions",
    label: t("Bypass permissions"),
    hint: t("Edits, runs and fetches without asking"),
    icon: <ShieldOff />,
  },
];

const efforts: Option<string>[] = [
  { value: "", label: t("Usual effort"), hint: t("The model’s own default") },
  { value: "low", label: t("Low"), hint: t("Quickest and cheapest") },
  { value: "medium", label: t("Medium") },
  { value: "high", label: t("High") },
  { value: "xhigh", label: t("Extra high") },
  { value: "max", label: t("Max"), hint: t("Thinks longest, and costs most") },
];

export function ModeMenu(props: Props<Mode>) {
  return <Picker low name={t("Mode")} options={modes} {...props} />;
}

/** The modes in which work can be done. */
export function WorkModeMenu(props: Props<Mode>) {
  return <Picker low name={t("Mode")} options={modes.filter(({ value }) => value !== "plan")} {...props} />;
}

export function EffortMenu(props: Props<string>) {
  return <Picker low name={t("Effort")} options={efforts} icon={<Gauge />} {...props} />;
}
