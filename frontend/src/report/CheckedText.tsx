import { Popover } from "radix-ui";
import { useMemo } from "react";
import type { Reference } from "../api/types.gen";
import { PopoverBox } from "../ui/floating";
import { type Extension, Markdown } from "../ui/Markdown";
import { t } from "../words/t";
import { Evidence } from "./Evidence";
import { placeReferences, plainText } from "./placeReferences";
import { standings } from "./standings";

/** A report's Markdown, in which each reference is a chip that opens its evidence. */
export function CheckedText({ text, references }: { text: string; references: Reference[] }) {
  const extension = useMemo<Extension>(
    () => ({
      plugin: () => placeReferences(references),
      components: {
        cite: ({ node }) => {
          const reference = references[Number(node?.properties.dataReference)];
          return reference && <Chip reference={reference} />;
        },
      },
    }),
    [references],
  );
  return <Markdown text={text} chips extension={extension} />;
}

function Chip({ reference }: { reference: Reference }) {
  const { standing, kind } = reference;
  const text = plainText(reference);
  return (
    <Popover.Root>
      <Popover.Trigger className="reference" data-standing={standing} data-kind={kind}>
        {standings[standing].icon}
        <span className="reference-text">{text}</span>{" "}
        <span className={standing === "verified" ? "unseen" : "reference-standing"}>
          {standings[standing].title.toLowerCase()}
        </span>
      </Popover.Trigger>

      <PopoverBox className="evidence" aria-label={t("Evidence for {text}", { text })} hideWhenDetached>
        <Evidence reference={reference} />
      </PopoverBox>
    </Popover.Root>
  );
}
