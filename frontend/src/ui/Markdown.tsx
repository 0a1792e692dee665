import { type MouseEvent, memo, type ReactNode, useEffect, useState } from "react";
import ReactMarkdown, { type Components, type Options } from "react-markdown";
import remarkCjkFriendly from "remark-cjk-friendly/parseOnly";
import remarkGfm from "remark-gfm";
import { Boundary } from "../frame/Boundary";
import { CodeBlock } from "../reading/Code";
import { PathCode } from "../reading/PathCode";
import { openLink } from "../store/actions";
import { blocks } from "./blocks";
import { products } from "./products";
import { Scroller } from "./Scroller";
import { severityChips } from "./severity";
import "./markdown.css";
import { t } from "../words/t";

/** A link that was followed would replace the app, so web links go to the browser and others nowhere. */
function Link({ href, children }: { href?: string; children?: ReactNode }) {
  if (!href || !/^https?:\/\//i.test(href)) return <span title={href}>{children}</span>;
  const open = (event: MouseEvent) => {
    event.preventDefault();
    if (event.button < 2) openLink(href);
  };
  return (
    <a href={href} title={href} rel="noreferrer" onClick={open} onAuxClick={open}>
      {children}
    </a>
  );
}

const components: Components = {
  a: Link,
  // Fetching an image would tell its host what the model chose to put in the address.
  img: ({ src, alt }) => <Link href={src}>{alt ? t("Image: {name}", { name: alt }) : t("Image")}</Link>,
  input: ({ checked }) => (
    <input type="checkbox" checked={checked} disabled aria-label={checked ? t("Done") : t("To do")} />
  ),
  code: ({ children }) => <PathCode>{children}</PathCode>,
  pre: ({ node }) => {
    const [code] = node?.children ?? [];
    if (code?.type !== "element") return null;
    const text = code.children.map((part) => (part.type === "text" ? part.value : "")).join("");
    return (
      <CodeBlock
        code={text.replace(/\n$/, "")}
        language={String(code.properties.className ?? "").replace("language-", "")}
      />
    );
  },
  table: ({ children }) => (
    <Scroller className="table-block" label={t("Table")}>
      <table>{children}</table>
    </Scroller>
  ),
};

// Engineers write "~5 mA to ~8 mA", which a single tilde would strike through.
const gfm: [typeof remarkGfm, { singleTilde: boolean }] = [remarkGfm, { singleTilde: false }];

/** Further components, and the remark plug-in that makes their nodes if they need one. */
export interface Extension {
  plugin?: NonNullable<Options["remarkPlugins"]>[number];
  components: Components;
}

interface Props {
  text: string;
  chips?: boolean;
  extension?: Extension;
}

const Parsed = memo(function Parsed({ text, chips = false, extension }: Props) {
  const plugins = [
    gfm,
    remarkCjkFriendly,
    products,
    ...(chips ? [severityChips] : []),
    ...(extension?.plugin ? [extension.plugin] : []),
  ];
  // Thousands of nested quotes or lists overflow the stack.
  return (
    <Boundary instead={<p className="verbatim">{text}</p>}>
      <ReactMarkdown remarkPlugins={plugins} components={{ ...components, ...extension?.components }}>
        {text}
      </ReactMarkdown>
    </Boundary>
  );
});

export function Markdown(props: Props) {
  return (
    <div className="markdown">
      <Parsed {...props} />
    </div>
  );
}

interface GrowingProps extends Omit<Props, "extension"> {
  endFirst?: boolean;
  endOnly?: boolean;
}

/** Enough blocks to fill a screen. */
const screenful = 3;

/**
 * Text that is still being written. Only its last few blocks are parsed again as it grows.
 * With `endFirst`, a long text shows its end at once, and the earlier blocks follow. With `endOnly`, they wait.
 */
export function GrowingMarkdown({ text, chips, endFirst, endOnly }: GrowingProps) {
  const pieces = blocks(text);
  const [from, setFrom] = useState(endFirst ? pieces.length - screenful : 0);
  if (endOnly && from < pieces.length - screenful) setFrom(pieces.length - screenful);
  useEffect(() => {
    const timer = from > 0 ? setTimeout(() => setFrom(from - screenful), 60) : undefined;
    return () => clearTimeout(timer);
  }, [from]);
  const first = Math.min(from, pieces.length - screenful);
  return (
    <div className="markdown">
      {pieces.map((block, i) => i >= first && <Parsed key={i} text={block} chips={chips} />)}
    </div>
  );
}
