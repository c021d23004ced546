// Each is drawn with its feet at the origin.
import { hashNoise, pick, seedOf } from "./noise.js";
import { at, glow, line, oval, polygon, SHADOW, TURN, type Context2D } from "./shapes.js";

export type Animation = "strike" | "cast" | "drink" | "bite" | "wave" | "bow" | "dance";

export interface Pose {
  /** Varies the look from one creature to another. */
  readonly seed: number;
  readonly facing: number;
  /** The phase of the walk cycle, and (`pace`) the blend from standing to running, from 0 to 1. */
  readonly stride: number;
  readonly pace: number;
  readonly isHurt: boolean;
  readonly animation?: Animation;
  /** The animation's progress, from 0 to 1. */
  readonly progress: number;
}

const INK = "#232238";
const CLOTH = ["#e2574c", "#3f8fe0", "#9a6ae0", "#e889b5", "#2fb5a0", "#ef8a3a", "#5b6fd6", "#c2476f"] as const;

export const OWN_COLOUR = "#ffcb52";

/** A party wears one colour. */
export const colourOf = (party: string, seed: number): string =>
  pick(CLOTH, hashNoise(party ? seedOf(party) : seed, 0));

function head(ctx: Context2D, { seed, facing, isHurt }: Pose, cloth: string): void {
  const skin = isHurt ? "#fff" : pick(["#ffd9b8", "#f2bf94", "#d39a6c", "#9c6a48"], hashNoise(seed, 1));
  const hair = pick(["#5a3a2a", "#e8b95a", "#b9532e", "#33303f", "#e6e2dc"], hashNoise(seed, 2));
  const wear = pick(["hair", "hair", "helmet", "hat"], hashNoise(seed, 3));
  const cap = wear === "helmet" ? "#c5cedc" : hair;
  oval(ctx, cap, 0, -0.03, 0.42, 0.4, INK);
  if (Math.sin(facing) > -0.75) {
    oval(ctx, skin, 0.07, 0.09, 0.33, 0.28);
    oval(ctx, cap, -0.02, -0.21, 0.33, 0.16);
    for (const x of [0.02, 0.24]) oval(ctx, INK, x, 0.1, 0.04, 0.065);
  }
  if (wear === "helmet") oval(ctx, cloth, -0.12, -0.48, 0.22, 0.11, INK);
  if (wear === "hat") polygon(ctx, cloth, [-0.56, -0.14, -0.28, -0.3, -0.26, -0.85, 0.27, -0.3, 0.56, -0.18], INK);
}

/** In radians from straight ahead, clockwise. */
function armAngle({ animation, progress, stride, pace }: Pose): number {
  if (animation === "strike") return -1.6 + 3.4 * Math.min(1, progress * 2.2);
  if (animation === "wave" || animation === "dance") return -1 + 0.5 * Math.sin(progress * 3 * TURN);
  if (animation === "cast" || animation === "drink") return -0.7;
  return 0.55 + 0.35 * Math.sin(stride) * pace;
}

export function fighter(ctx: Context2D, pose: Pose, cloth: string, isDead: boolean): void {
  const { stride, pace, animation, progress } = pose;
  const swell = Math.sin(progress * Math.PI);
  oval(ctx, SHADOW, 0.08, 0, 0.58, 0.22);
  ctx.scale(Math.cos(pose.facing) < -0.01 ? -1.1 : 1.1, 1.1);
  if (isDead) {
    ctx.globalAlpha *= 0.6;
    ctx.translate(0.8, -0.2);
    ctx.rotate(-TURN / 4);
  }
  if (animation === "dance") ctx.translate(0, -0.3 * Math.abs(Math.sin(progress * 2 * TURN)));
  for (const side of [-1, 1]) {
    const lift = Math.max(0, side * Math.cos(stride)) * 0.16 * pace;
    const x = side * (0.14 + 0.26 * Math.sin(stride) * pace) - 0.1 * pace * side;
    line(ctx, "#5b4636", 0.19, [side * 0.12, -0.5, x, -0.1 - lift, x + 0.06, -0.1 - lift], INK);
  }
  ctx.translate(0, -0.45 - Math.abs(Math.sin(stride)) * 0.07 * pace);
  ctx.rotate(0.1 * pace + (animation === "bow" ? 0.9 * swell : animation === "strike" ? 0.25 * swell : 0));
  const flap = pace * (0.3 + 0.08 * Math.sin(stride * 2));
  const cape = [0.1, -0.72, -0.25, -0.72, -0.48 - flap, 0.12 - flap * 0.7, 0, 0.1];
  polygon(ctx, cloth, cape, INK);
  polygon(ctx, "#23223855", cape);
  polygon(ctx, pose.isHurt ? "#fff" : cloth, [-0.24, -0.7, 0.24, -0.7, 0.33, 0.04, -0.33, 0.04], INK);
  line(ctx, "#5b4636", 0.1, [-0.26, -0.18, 0.26, -0.18]);
  oval(ctx, "#ffe9a8", 0.06, -0.18, 0.07);
  at(ctx, 0, -1, () => head(ctx, pose, cloth));
  oval(ctx, "#a9764a", -0.28, -0.3, 0.22, 0.26, INK);
  oval(ctx, "#d8dfe9", -0.28, -0.3, 0.08);
  at(ctx, 0.2, -0.52, () => {
    ctx.rotate(armAngle(pose));
    line(ctx, cloth, 0.15, [0, 0, 0.26, 0], INK);
    if (animation === "cast") glow(ctx, "#8fe8ff", "ff", 0.45, 0, 0.3 + 0.7 * swell);
    else if (animation === "drink") oval(ctx, "#ff6b7d", 0.36, -0.14, 0.16, 0.18, INK);
    else if (animation === undefined || animation === "strike") {
      polygon(ctx, "#eef4fb", [0.27, -0.14, 0.27, -0.85, 0.33, -1, 0.39, -0.85, 0.39, -0.14], INK);
      line(ctx, "#e9b44c", 0.07, [0.18, -0.14, 0.48, -0.14], INK);
    }
    oval(ctx, "#f2bf94", 0.33, 0, 0.09, 0.09, INK);
  });
}

/** The sweep of a sword, round the origin. */
export function slash(ctx: Context2D, heading: number, progress: number): void {
  const reach = Math.min(1, progress * 2.5);
  ctx.translate(0, -0.8);
  ctx.rotate(heading);
  if (Math.cos(heading) < 0) ctx.scale(1, -1);
  ctx.globalAlpha *= Math.min(1, 2 * (1 - progress));
  ctx.beginPath();
  ctx.arc(0, 0, 1.9, -1.1, -1.1 + 2.2 * reach);
  ctx.arc(-0.45, -0.25, 1.85, -0.8 + 1.8 * reach, -0.85, true);
  ctx.fillStyle = "#fffbe8dd";
  ctx.fill();
}

export function wolf(ctx: Context2D, pose: Pose, isBoss: boolean): void {
  const { stride, pace, progress } = pose;
  const size = isBoss ? 1.8 : 1.1;
  const fur = pose.isHurt
    ? "#fff"
    : isBoss
      ? "#c3c9d6"
      : pick(["#7f8799", "#6b7083", "#8d8482"], hashNoise(pose.seed, 1));
  const lunge = pose.animation === "bite" ? Math.sin(progress * Math.PI) : 0;
  ctx.scale(Math.cos(pose.facing) < 0 ? -size : size, size);
  oval(ctx, SHADOW, 0, 0, 0.95, 0.24);
  ctx.translate(lunge * 0.5, -Math.abs(Math.sin(stride)) * 0.1 * pace);
  [-0.52, 0.3, -0.38, 0.44].forEach((x, leg) => {
    const swing = Math.sin(stride + leg * 2.2) * 0.32 * pace;
    line(ctx, leg < 2 ? "#4d5163" : fur, 0.14, [x, -0.55, x + swing / 2 - 0.04, -0.3, x + swing, -0.07], INK);
  });
  const tip = -0.62 - 0.3 * pace + 0.06 * Math.sin(stride * 2);
  polygon(ctx, fur, [-0.55, -0.88, -0.98, tip - 0.26, -1.35, tip, -0.95, tip + 0.1, -0.55, -0.66], INK);
  oval(ctx, fur, -0.08, -0.72, 0.62, 0.29, INK);
  polygon(ctx, fur, [-0.05, -0.95, 0.08, -1.14, 0.2, -1.06, 0.34, -1.22, 0.7, -0.9, 0.6, -0.5, 0.2, -0.5], INK);
  oval(ctx, fur, -0.05, -0.73, 0.5, 0.26);
  polygon(ctx, "#e3e4ea", [0.36, -0.8, 0.7, -0.85, 0.6, -0.5, 0.42, -0.42, 0.3, -0.55]);
  at(ctx, 0.68, -1, () => {
    ctx.rotate(-0.25 * lunge);
    polygon(ctx, "#e3e4ea", [0, 0.05, 0.46, 0.14 + 0.25 * lunge, 0.4, 0.22 + 0.25 * lunge, -0.05, 0.24], INK);
    polygon(ctx, fur, [-0.26, 0.1, -0.24, -0.52, -0.06, -0.26, 0.06, -0.5, 0.2, -0.14, 0.56, 0, 0.5, 0.13], INK);
    oval(ctx, INK, 0.54, 0.02, 0.07);
    polygon(ctx, isBoss ? "#ff4d4d" : "#ffdf5e", [0.04, -0.14, 0.22, -0.05, 0.07, -0.02]);
  });
}

/** A marker for an NPC of a game other than the arena. */
export function otherNpc(ctx: Context2D, { seed, facing, stride, pace }: Pose, colour: string): void {
  const hop = Math.abs(Math.sin(stride + seed)) * 0.25 * pace;
  oval(ctx, SHADOW, 0.05, 0, 0.55, 0.2);
  oval(ctx, colour, 0, -0.45 - hop, 0.52, 0.45, INK);
  oval(ctx, "#ffffff66", -0.2, -0.68 - hop, 0.14, 0.08);
  for (const x of [-0.13, 0.13]) oval(ctx, INK, x + 0.2 * Math.cos(facing), -0.48 - hop, 0.05, 0.08);
}

export function bolt(ctx: Context2D, heading: number): void {
  oval(ctx, SHADOW, 0, 0, 0.3, 0.12);
  ctx.translate(0, -0.9);
  ctx.rotate(heading);
  glow(ctx, "#7fe0ff", "cc", 0, 0, 1.1);
  polygon(ctx, "#a9edff88", [0, -0.24, -2.8, 0, 0, 0.24]);
  polygon(ctx, "#fff", [0.55, 0, 0, -0.18, -0.7, 0, 0, 0.18], "#4fb8ee");
}

export function loot(ctx: Context2D, seconds: number): void {
  glow(ctx, "#ffe07a", "99", 0, -0.2, 0.9 + 0.12 * Math.sin(seconds * 4));
  for (const [x, y] of [
    [-0.22, -0.05],
    [0.22, -0.02],
    [0, -0.2],
    [0.03, -0.34],
  ] as const) {
    oval(ctx, "#ffd24d", x, y, 0.24, 0.13, "#9a6416");
  }
}

export function lever(ctx: Context2D, isPulled: boolean): void {
  const x = isPulled ? 0.55 : -0.55;
  oval(ctx, SHADOW, 0.1, 0.05, 0.6, 0.22);
  line(ctx, "#a9764a", 0.11, [0, -0.2, x, -1.05], INK);
  oval(ctx, isPulled ? "#6fe08f" : "#ff6b5e", x, -1.05, 0.16, 0.16, INK);
  polygon(ctx, "#9a9db0", [-0.45, 0, -0.3, -0.36, 0.3, -0.36, 0.45, 0], INK);
}

export function portal(ctx: Context2D, seconds: number): void {
  glow(ctx, "#b07bff", "cc", 0, 0, 2.6);
  ctx.scale(1, 0.68);
  oval(ctx, "#2a1655", 0, 0, 1.55);
  for (let arm = 0; arm < 6; arm++) {
    const from = seconds * (3 - arm * 0.3) + arm * 2.2;
    ctx.beginPath();
    ctx.arc(0, 0, 0.35 + arm * 0.24, from, from + 3.4);
    ctx.strokeStyle = arm % 2 ? "#e3c9ff" : "#9a63f5";
    ctx.lineWidth = 0.13;
    ctx.stroke();
  }
}
