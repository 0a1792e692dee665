import { RadioGroup } from "radix-ui";
import { useId, useState } from "react";
import type { AppState } from "../api/types.gen";
import { Button } from "../ui/controls";
import { Failure } from "../ui/Failure";
import { Picker } from "../ui/Picker";
import { useAction } from "../ui/useAction";
import { t } from "../words/t";
import { reopenAt } from "./page";
import { prefer } from "./prefer";

const themes = { "": t("System"), light: t("Light"), dark: t("Dark") };
// Each language is named in itself, for someone who cannot read the present one.
const languages = { "": t("System"), en: "English", ja: "日本語" };

export function Appearance({ app }: { app: AppState }) {
  const { run, error } = useAction();
  const save = (change: Partial<AppState["appearance"]>) =>
    run(() => prefer({ appearance: { ...app.appearance, ...change } }));
  return (
    <>
      <Choice title={t("Theme")} options={themes} value={app.appearance.theme} onChange={(theme) => save({ theme })} />
      <Choice
        title={t("Language")}
        options={languages}
        value={app.appearance.language}
        onChange={(language) => {
          reopenAt("appearance");
          void save({ language });
        }}
      />
      <section className="section">
        <div className="section-head">
          <div>
            <h3>{t("Encoding of older files")}</h3>
            <p>{t("A file that is not Unicode, such as a CSV file from Excel, is read in this encoding.")}</p>
          </div>
          <Picker
            name={t("Encoding of older files")}
            options={[
              { value: "", label: t("System ({encoding})", { encoding: app.systemEncoding }) },
              ...app.encodings.map((value) => ({ value, label: value })),
            ]}
            value={app.encoding}
            onChange={(encoding) => run(() => prefer({ encoding }))}
          />
        </div>
      </section>
      <Failure error={error} />
      <section className="section">
        <h3>{t("Notifications")}</h3>
        <p>{t("While Fanout is not in front, it tells you when a run ends or needs your answer.")}</p>
        {!app.native && <BrowserPermission />}
      </section>
    </>
  );
}

interface ChoiceProps {
  title: string;
  options: Record<string, string>;
  value: string;
  onChange: (value: string) => void;
}

function Choice({ title, options, value, onChange }: ChoiceProps) {
  const id = useId();
  return (
    <section className="section">
      <h3 id={id}>{title}</h3>
      <RadioGroup.Root className="segments even" aria-labelledby={id} value={value} onValueChange={onChange}>
        {Object.entries(options).map(([each, label]) => (
          <RadioGroup.Item key={each} value={each}>
            {label}
          </RadioGroup.Item>
        ))}
      </RadioGroup.Root>
    </section>
  );
}

function BrowserPermission() {
  const [permission, setPermission] = useState("Notification" in window ? Notification.permission : "denied");
  return (
    <div className="buttons" role="status">
      {permission === "default" && (
        <Button onClick={() => Notification.requestPermission().then(setPermission)}>
          {t("Allow in this browser")}
        </Button>
      )}
      {permission === "granted" && <span className="chip green">{t("Allowed in this browser")}</span>}
      {permission === "denied" && <span className="chip">{t("Blocked by this browser’s site settings")}</span>}
    </div>
  );
}
