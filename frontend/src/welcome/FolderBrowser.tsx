import { CornerLeftUp, Folder } from "lucide-react";
import { useState } from "react";
import { openProject } from "../store/actions";
import { show } from "../store/store";
import { Button, CodeField, Form } from "../ui/controls";
import { Dialog } from "../ui/Dialog";
import { Failure } from "../ui/Failure";
import { baseName } from "../ui/format";
import { useAction } from "../ui/useAction";
import { useCall } from "../ui/useLoad";
import { t } from "../words/t";

/** Stands in for the system's folder dialog in a browser, which may be on another machine than the files. */
export function FolderBrowser() {
  const [place, setPlace] = useState({ dir: "" });
  const [typed, setTyped] = useState<string | null>(null);
  const { value: listing, error: unlisted } = useCall("folders", place);
  const { run, busy, error } = useAction();
  const path = typed ?? listing?.dir ?? "";
  const go = (dir: string) => {
    setTyped(null);
    setPlace({ dir });
  };
  const footer = (
    <>
      <Button look="quiet" onClick={() => show(null)}>
        {t("Cancel")}
      </Button>
      <Button
        look="primary"
        disabled={busy || !path.trim()}
        onClick={() => run(() => openProject({ dir: path.trim() }))}
      >
        {t("Open")}
      </Button>
    </>
  );
  return (
    <Dialog title={t("Open folder")} description={t("Choose the folder of your project.")} size="small" footer={footer}>
      <Form className="section" onSubmit={() => setPlace({ dir: path.trim() })}>
        <CodeField aria-label={t("Folder path")} data-autofocus value={path} onText={setTyped} />
        <Failure error={error ?? unlisted} />
        <div className="folders">
          {listing?.parent && listing.parent !== listing.dir && (
            <button type="button" className="folder muted" onClick={() => go(listing.parent)}>
              <CornerLeftUp />
              {t("Up one folder")}
            </button>
          )}
          {listing?.folders.map((dir) => (
            <button key={dir} type="button" className="folder" onClick={() => go(dir)}>
              <Folder />
              <span className="clip">{baseName(dir)}</span>
            </button>
          ))}
          {listing?.folders.length === 0 && <p className="folders-empty">{t("No folders in here.")}</p>}
        </div>
      </Form>
    </Dialog>
  );
}
