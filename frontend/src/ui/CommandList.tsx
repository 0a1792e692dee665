import { Scroller } from "./Scroller";
import "./code.css";

export function CommandList({ label, commands }: { label: string; commands: string[] }) {
  return (
    <Scroller className="code-block bounded command-list" label={label}>
      {commands.map((command, index) => (
        <pre key={index} className="verbatim">
          {command}
        </pre>
      ))}
    </Scroller>
  );
}
