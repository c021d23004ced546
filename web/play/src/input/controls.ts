import type { Point } from "@plesio/client";
import type { Game } from "../game/game.js";
import { Gesture } from "../gen/arena/v1/arena_pb.js";
import type { Camera } from "../scene/camera.js";

/** Keys are identified by their physical position, so this works on any keyboard layout. */
const STEERING = {
  left: ["KeyA", "ArrowLeft"],
  right: ["KeyD", "ArrowRight"],
  up: ["KeyW", "ArrowUp"],
  down: ["KeyS", "ArrowDown"],
};
const HELD_KEYS = [...Object.values(STEERING).flat(), "Space"];
/** How often a held pointer finds a new path. */
const DRAG_MS = 200;
const ZOOM_STEP = 1.25;

/** Whether a key belongs to the focused element: any key in a text field, or one that works a button or a slider. */
export function isForFocusedElement({ target, code, ctrlKey, metaKey, altKey }: KeyboardEvent): boolean {
  if (ctrlKey || metaKey || altKey) return true;
  if (target instanceof HTMLInputElement) return target.type !== "range" || code.startsWith("Arrow");
  return target !== document.body && (code === "Space" || code === "Enter");
}

/** The keyboard, and a mouse or a finger on the world. */
export class Controls {
  /** The heading of the stick on a touch screen, while that is held. */
  stick?: number;
  private readonly held = new Set<string>();
  /** Where a mouse is, while it is over the world. */
  private mouse?: Point;
  private drag?: { place: Point; atMs: number };
  private zoomedMs = 0;

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly camera: Camera,
    private readonly game: () => Game | undefined,
  ) {
    addEventListener("keydown", (event) => this.press(event));
    addEventListener("keyup", ({ code }) => this.held.delete(code));
    addEventListener("blur", () => this.held.clear());
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
    canvas.addEventListener("pointerdown", (event) => this.point(event));
    canvas.addEventListener("pointermove", ({ x, y, pointerType }) => {
      if (pointerType === "mouse") this.mouse = { x, y };
      if (this.drag) this.drag.place = { x, y };
    });
    canvas.addEventListener("pointerup", () => (this.drag = undefined));
    canvas.addEventListener("pointerleave", () => (this.drag = this.mouse = undefined));
    canvas.addEventListener("wheel", (event) => this.zoom(event), { passive: true });
  }

  get heading(): number | undefined {
    const isHeld = (keys: string[]) => Number(keys.some((key) => this.held.has(key)));
    const [x, y] = [isHeld(STEERING.right) - isHeld(STEERING.left), isHeld(STEERING.down) - isHeld(STEERING.up)];
    return x === 0 && y === 0 ? this.stick : Math.atan2(y, x);
  }

  /** Repeats the actions of the keys and the pointer that are held. */
  frame(): void {
    const [game, nowMs] = [this.game(), performance.now()];
    if (!game) return;
    if (this.held.has("Space")) game.combat.strike();
    if (this.drag && nowMs - this.drag.atMs > DRAG_MS) {
      this.drag.atMs = nowMs;
      game.movement.goTo(this.camera.toWorld(this.drag.place));
    }
    this.canvas.classList.toggle("aiming", Boolean(this.mouse && game.combat.pick(this.camera.toWorld(this.mouse))));
  }

  private press(event: KeyboardEvent): void {
    const combat = this.game()?.combat;
    if (!combat || isForFocusedElement(event)) return;
    const actions: Partial<Record<string, () => void>> = {
      Space: () => combat.strike(),
      KeyQ: () => combat.cast(),
      KeyR: () => combat.drink(),
      KeyE: () => combat.pull(),
      Digit1: () => combat.emote(Gesture.WAVE),
      Digit2: () => combat.emote(Gesture.BOW),
      Digit3: () => combat.emote(Gesture.DANCE),
      Escape: () => combat.clearTarget(),
      Minus: () => this.camera.zoomBy(1 / ZOOM_STEP),
      Equal: () => this.camera.zoomBy(ZOOM_STEP),
    };
    if (HELD_KEYS.includes(event.code)) {
      event.preventDefault();
      this.held.add(event.code);
    }
    actions[event.code]?.();
  }

  private point({ x, y, button }: PointerEvent): void {
    const game = this.game();
    if (!game) return;
    const place = this.camera.toWorld({ x, y });
    if (button === 2) game.combat.cast(place);
    if (button !== 0) return;
    game.combat.target = game.combat.pick(place);
    if (game.combat.target) return;
    game.movement.goTo(place);
    // A click is not yet a drag.
    this.drag = { place: { x, y }, atMs: performance.now() + DRAG_MS };
  }

  /** Zooms in steps, since each scale repaints the backdrop, and a touchpad sends many events. */
  private zoom({ deltaY, timeStamp }: WheelEvent): void {
    if (deltaY === 0 || timeStamp - this.zoomedMs < 150) return;
    this.zoomedMs = timeStamp;
    this.camera.zoomBy(deltaY < 0 ? ZOOM_STEP : 1 / ZOOM_STEP);
  }
}
