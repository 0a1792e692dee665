import { Box, Check, ChevronDown, FilePen, Gauge, Hand, ListChecks, ShieldOff } from "lucide-react";
import { DropdownMenu as Menu } from "radix-ui";
import type { ReactNode } from "react";
import type { Mode } from "../api/types.gen";
import { t } from "../words/t";

interface Option<Value> {
  value: Value;
  label: string;
  hint?: string;
  icon?: ReactNode;
}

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
  return <Choice name={t("Mode")} options={modes} {...props} />;
}

/** The modes in which work can be done. */
export function WorkModeMenu(props: Props<Mode>) {
  return <Choice name={t("Mode")} options={modes.filter(({ value }) => value !== "plan")} {...props} />;
}

export function EffortMenu(props: Props<string>) {
  return <Choice name={t("Effort")} options={efforts} icon={<Gauge />} {...props} />;
}

function Choice<Value extends string>(
  props: Props<Value> & { name: string; options: Option<Value>[]; icon?: ReactNode },
) {
  const { name, options, icon, value, onChange } = props;
  const chosen = options.find((option) => option.value === value);
  const label = chosen?.label ?? value;
  return (
    <Menu.Root modal={false}>
      <Menu.Trigger className="choice" aria-label={`${name}: ${label}`} data-value={value}>
        {chosen?.icon ?? icon}
        <span className="clip">{label}</span>
        <ChevronDown className="choice-chevron" />
      </Menu.Trigger>
      <Menu.Portal>
        <Menu.Content className="menu" side="top" align="start" sideOffset={6} collisionPadding={12}>
          <Menu.Label className="menu-label">{name}</Menu.Label>
          <Menu.RadioGroup value={value}>
            {options.map((option) => (
              <Menu.RadioItem
                key={option.value}
                className="menu-item"
                value={option.value}
                onSelect={() => onChange(option.value)}
              >
                {option.icon}
                <span className="menu-text">
                  {option.label} {option.hint && <small>{option.hint}</small>}
                </span>
                <span className="menu-check">{option === chosen && <Check />}</span>
              </Menu.RadioItem>
            ))}
          </Menu.RadioGroup>
        </Menu.Content>
      </Menu.Portal>
    </Menu.Root>
  );
}
