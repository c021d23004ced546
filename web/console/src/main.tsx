import { render } from "preact";
import "uplot/dist/uPlot.min.css";
import { App } from "./app.js";
import "./styles/base.css";
import "./styles/widgets.css";
import "./styles/overview.css";
import "./styles/pages.css";

const root = document.getElementById("console");
if (root) render(<App />, root);
