import { useState } from "react";
import { t } from "../words/t";

/** The first pages of a list of files, which can have thousands, and the button for the next page. */
export function usePaged<File>(files: File[]) {
  const [shown, setShown] = useState(pageFiles);
  const more = files.length > shown && (
    <button type="button" className="link" onClick={() => setShown(shown + pageFiles)}>
      {t("Show more ({count} file left)|Show more ({count} files left)", { count: files.length - shown })}
    </button>
  );
  return [files.slice(0, shown), more] as const;
}

export const pageFiles = 50;
