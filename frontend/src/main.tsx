import "./styles/fonts.css";
import "./styles/tokens.css";
import "./styles/base.css";
import "./styles/controls.css";
import "./styles/layers.css";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { App } from "./frame/App";
import { bindWindow } from "./frame/window";
import { bindNative } from "./native/bind";
import { followFeed } from "./store/feed";
import { bindHash } from "./store/hash";
import { followRun } from "./store/run";
import { guardDoubleClicks } from "./ui/doubleClick";
import { guardIme } from "./ui/ime";

guardIme();
guardDoubleClicks();
bindWindow();
bindNative();
bindHash();
followRun();
void followFeed();

const root = document.getElementById("root");
if (!root) throw new Error("index.html has no #root");
createRoot(root).render(
  <StrictMode>
    <App />
  </StrictMode>,
);
