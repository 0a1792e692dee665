import type { ReactNode } from "react";
import { Logo } from "../ui/Badge";
import "./welcome.css";

export function Hero({ title, as: Heading, children }: { title: string; as: "h1" | "h2"; children: ReactNode }) {
  return (
    <div className="hero">
      <span className="hero-board">
        <Logo size={57} />
      </span>
      <Heading>{title}</Heading>
      <p>{children}</p>
    </div>
  );
}
