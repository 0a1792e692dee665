import { Component, type ReactNode } from "react";
import { Logo } from "../ui/Badge";
import { Button } from "../ui/controls";
import { t } from "../words/t";

/** Without this, an error in drawing would leave a blank window that has no reload button. */
export class Boundary extends Component<{ children: ReactNode; instead?: ReactNode }, { cause?: string }> {
  state: { cause?: string } = {};

  static getDerivedStateFromError(error: unknown) {
    return { cause: String(error) };
  }

  render() {
    if (this.state.cause === undefined) return this.props.children;
    if (this.props.instead) return this.props.instead;
    return (
      <main className="splash">
        <Logo size={38} />
        <h1>{t("This screen could not be drawn")}</h1>
        <p>{t("Your threads are saved, and running work goes on.")}</p>
        <code>{this.state.cause}</code>
        <Button onClick={() => location.replace(location.pathname + location.search)}>{t("Reload")}</Button>
      </main>
    );
  }
}
