import { Check, ChevronDown } from "lucide-react";
import { DropdownMenu as Menu } from "radix-ui";
import type { ReactNode } from "react";
import { baseName } from "../ui/format";

export interface Option {
  value: string;
  label: string;
  hint?: string;
}

interface Props {
  name: string;
  /** Shown in place of the chosen option. */
  label?: string;
  icon?: ReactNode;
  options: Option[];
  value: string;
  onChange: (value: string) => void;
  /** More items, under the options. */
  children?: ReactNode;
}

export function fileOption(path: string): Option {
  const label = baseName(path);
  return { value: path, label, hint: label === path ? undefined : path };
}

export function Picker({ name, label: fixed, icon, options, value, onChange, children }: Props) {
  const label = fixed ?? options.find((option) => option.value === value)?.label ?? value;
  return (
    <Menu.Root modal={false}>
      <Menu.Trigger className="choice picker" aria-label={`${name}: ${label}`}>
        {icon}
        <span className="clip">{label}</span>
        <ChevronDown className="choice-chevron" />
      </Menu.Trigger>
      <Menu.Portal>
        <Menu.Content className="menu" align="start" sideOffset={4} collisionPadding={12}>
          <Menu.Label className="menu-label">{name}</Menu.Label>
          <Menu.RadioGroup value={value}>
            {options.map((option) => (
              <Menu.RadioItem
                key={option.value}
                className="menu-item"
                value={option.value}
                onSelect={() => onChange(option.value)}
              >
                <span className="menu-text">
                  <span className="clip">{option.label}</span>{" "}
                  {option.hint && <small className="clip">{option.hint}</small>}
                </span>
                <span className="menu-check">{option.value === value && <Check />}</span>
              </Menu.RadioItem>
            ))}
          </Menu.RadioGroup>
          {children}
        </Menu.Content>
      </Menu.Portal>
    </Menu.Root>
  );
}
