import { renderToStaticMarkup } from "react-dom/server";
import { expect, test, vi } from "vitest";
import { thread } from "../store/fixtures";
import { LiveTail } from "./LiveTail";

vi.mock("./rows/Text", () => ({ Thought: () => null }));
vi.mock("../ui/Markdown", () => ({ GrowingMarkdown: () => null }));

const queued = (parent: string | null) =>
  renderToStaticMarkup(<LiveTail thread={thread("a", { status: "queued", parent })} following shown />);

test("a queued helper waits for another, and a queued branch for its undo", () => {
  expect(queued("main")).toContain("when another helper ends");
  expect(queued(null)).toContain("when the undo has ended");
});
