import { FileSpreadsheet, Pencil } from "lucide-react";
import { DropdownMenu as Menu } from "radix-ui";
import { useState } from "react";
import type { Inventory } from "../api/types.gen";
import { Blank } from "../panel/pieces";
import { useKept } from "../panel/state";
import { Button, CodeField, Form } from "../ui/controls";
import { fileOption, Picker } from "../ui/Picker";
import { Bom } from "./Bom";
import "./bom.css";
import "./lines.css";
import { t } from "../words/t";

export function BomTab({ project, inventory, shown }: { project: string; inventory: Inventory; shown: boolean }) {
  const [chosen, choose] = useKept(project, "bom");
  const [typing, setTyping] = useState(false);
  // Held, so that a file that appears later, such as an export, does not take its place.
  const [first, setFirst] = useState("");
  if (!inventory.boms.includes(first) && first !== (inventory.boms[0] ?? "")) setFirst(inventory.boms[0] ?? "");
  const path = chosen || first;

  if (!path || typing) {
    return (
      <Blank icon={<FileSpreadsheet />} title={typing ? t("Open a BOM") : t("No BOM found in this project")}>
        <p>{t("Give the path of a CSV, TSV or xlsx file, a KiCad schematic or a Zener board.")}</p>
        <PathForm
          onOpen={(next) => {
            choose(next);
            setTyping(false);
          }}
        />
        {typing && (
          <Button look="quiet" onClick={() => setTyping(false)}>
            {t("Cancel")}
          </Button>
        )}
      </Blank>
    );
  }
  const paths = inventory.boms.includes(path) ? inventory.boms : [...inventory.boms, path];
  const picker = (
    <Picker
      name={t("Source#file")}
      icon={<FileSpreadsheet />}
      options={paths.map(fileOption)}
      value={path}
      onChange={choose}
    >
      <Menu.Separator className="menu-rule" />
      <Menu.Item className="menu-item" onSelect={() => setTyping(true)}>
        <Pencil />
        {t("Type a path…")}
      </Menu.Item>
    </Picker>
  );
  return <Bom key={path} project={project} path={path} inventory={inventory} shown={shown} picker={picker} />;
}

function PathForm({ onOpen }: { onOpen: (path: string) => void }) {
  const [path, setPath] = useState("");
  return (
    <Form className="inline-form path-form" onSubmit={() => onOpen(path.trim())}>
      <CodeField aria-label={t("Path of the BOM")} placeholder="hardware/parts.csv" value={path} onText={setPath} />
      <Button type="submit" look="tall" disabled={!path.trim()}>
        {t("Open")}
      </Button>
    </Form>
  );
}
