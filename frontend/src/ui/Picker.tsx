import { Check, ChevronDown } from "lucide-react";
import { DropdownMenu as Menu } from "radix-ui";
import type { ReactNode } from "react";
import { MenuBox } from "./floating";
import { baseName } from "./format";

export interface Option<Value = string> {
  value: Value;
  label: string;
  hint?: string;
  icon?: ReactNode;
}

interface Props<Value> {
  name: string;
  /** Shown in place of the chosen option. */
  label?: string;
  icon?: ReactNode;
  options: Option<Value>[];
  value: Value;
  onChange: (value: Value) => void;
  /** It is at the foot of the window: it opens upwards, and its hints are sentences that wrap. */
  low?: boolean;
  /** More items, under the options. */
  children?: ReactNode;
}

export function fileOption(path: string): Option {
  const label = baseName(path);
  return { value: path, label, hint: label === path ? undefined : path };
}

export function Picker<Value extends string>(props: Props<Value>) {
  const { name, icon, options, value, onChange, low, children } = props;
  const chosen = options.find((option) => option.value === value);
  const label = props.label ?? chosen?.label ?? value;
  return (
    <Menu.Root modal={false}>
      <Menu.Trigger className={low ? "choice" : "choice picker"} aria-label={`${name}: ${label}`} data-value={value}>
        {chosen?.icon ?? icon}
        <span className="clip">{label}</span>
        <ChevronDown className="choice-chevron" />
      </Menu.Trigger>

      <MenuBox side={low ? "top" : "bottom"}>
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
                <span className="clip">{option.label}</span>{" "}
                {option.hint && <small className={low ? undefined : "clip"}>{option.hint}</small>}
              </span>
              <span className="menu-check">{option.value === value && <Check />}</span>
            </Menu.RadioItem>
          ))}
        </Menu.RadioGroup>
        {children}
      </MenuBox>
    </Menu.Root>
  );
}
