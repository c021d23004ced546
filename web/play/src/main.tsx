import "@fontsource-variable/figtree/wght.css";
import "./hud/base.css";
import "./hud/hud.css";
import "./hud/chat.css";
import "./hud/actions.css";
import "./hud/small-screens.css";
import "./hud/panels.css";
import { render } from "preact";
import { LoginController } from "./game/login-controller.js";
import { Hud } from "./hud/hud.js";
import { Title } from "./hud/title.js";
import { Controls } from "./input/controls.js";
import { Scene } from "./scene/scene.js";
import { ScenerySelector } from "./scenery/selector.js";
import { loadSaltmere } from "./scenery/saltmere.js";

/** The world is drawn on every frame, and the panels this often and after each input. */
const HUD_MS = 100;
const TOUR_RADIUS_M = 26;
const IS_CALM = matchMedia("(prefers-reduced-motion: reduce)").matches;

/** Behind the title, the camera drifts round the demo's town. */
function tour(seconds: number) {
  const angle = IS_CALM ? 0 : seconds / 60;
  return { x: 228 - 50 * Math.cos(angle), y: 250 + 40 * Math.cos(angle + 0.9) };
}

function run(scenerySelector: ScenerySelector): void {
  const canvas = document.body.appendChild(document.createElement("canvas"));
  const root = document.body.appendChild(document.createElement("main"));
  canvas.id = "world";
  const loginController = new LoginController();
  const scene = new Scene(canvas);
  const playing = () => (loginController.game?.isInWorld ? loginController.game : undefined);
  const controls = new Controls(canvas, scene.camera, playing);
  let free = { width: innerWidth, height: innerHeight };
  let [frameMs, hudMs] = [0, -Infinity];

  const showHud = () => {
    const game = playing();
    const scenery = scenerySelector.of(game?.client.world);
    render(
      game ? <Hud {...{ loginController, game, controls, scenery }} /> : <Title loginController={loginController} />,
      root,
    );
    root.classList.toggle("indoors", scenery.isIndoors);
    // An open panel is at the side of a wide or low screen, and at the bottom of an upright phone.
    const panel = root.querySelector(".panel")?.getBoundingClientRect();
    const isBeside = panel && panel.left > panel.width / 4;
    free = { width: isBeside ? panel.left : innerWidth, height: panel && !isBeside ? panel.top + 90 : innerHeight };
  };
  for (const type of ["click", "input", "submit"]) root.addEventListener(type, () => (hudMs = -Infinity));

  const frame = (nowMs: number) => {
    requestAnimationFrame(frame);
    const { game, settings } = loginController;
    game?.frame(controls.heading);
    controls.frame();
    const [avatar, world] = [game?.client.avatar, game?.client.world];
    const reach = settings.showsRadius && world ? world.viewRadius + world.viewMargin : undefined;
    const radius = avatar ? reach : TOUR_RADIUS_M;
    scene.fitWindow();
    scene.camera.follow(avatar?.position ?? tour(nowMs / 1000), free, (nowMs - frameMs) / 1000, radius);
    scene.draw(scenerySelector.of(world), IS_CALM ? 0 : nowMs / 1000, game);
    frameMs = nowMs;
    if (nowMs - hudMs < HUD_MS) return;
    hudMs = nowMs;
    showHud();
  };
  requestAnimationFrame(frame);
}

loadSaltmere().then(
  (saltmere) => run(new ScenerySelector(saltmere)),
  (error: unknown) => document.body.append(`The page could not load: ${String(error)}`),
);
