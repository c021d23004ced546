import { eachSquare, type Area } from "../geometry.js";
import { hashNoise } from "./noise.js";

/**
 * The outline of some squares of an area, by marching squares, or undefined if there are none. It is accurate from
 * three squares inside the area's edge. A soft outline is rounded and a little uneven; a hard one has cut corners.
 */
export function outline(area: Area, covers: (x: number, y: number) => boolean, isSoft = true): Path2D | undefined {
  const width = area.right - area.left;
  const height = area.bottom - area.top;
  const mask = new Float32Array(width * height);
  eachSquare(area, (x, y) => {
    if (covers(x, y)) mask[(y - area.top) * width + x - area.left] = 1;
  });
  if (!mask.includes(1)) return undefined;

  // The field's border stays empty, so that every contour closes.
  const field = new Float32Array(mask.length);
  const across = (at: number) => (mask[at - 1] ?? 0) + 1.4 * (mask[at] ?? 0) + (mask[at + 1] ?? 0);
  eachSquare({ left: 1, top: 1, right: width - 1, bottom: height - 1 }, (x, y) => {
    const at = y * width + x;
    const blurred = (across(at - width) + 1.4 * across(at) + across(at + width)) / 3.4 ** 2;
    field[at] = isSoft ? blurred + 0.1 * hashNoise(x + area.left, y + area.top) - 0.05 : (mask[at] ?? 0);
  });

  const path = new Path2D();
  for (const edges of loopsOf(field, width, height)) {
    const points = edges.map((edge) => {
      const [at, isDown] = [edge >> 1, edge & 1];
      const here = field[at] ?? 0;
      const share = (0.5 - here) / ((field[at + (isDown ? width : 1)] ?? 0) - here);
      return {
        x: area.left + (at % width) + 0.5 + (isDown ? 0 : share),
        y: area.top + Math.floor(at / width) + 0.5 + (isDown ? share : 0),
      };
    });
    points.forEach((point, index) => {
      const next = points[(index + 1) % points.length] ?? point;
      const last = points.at(index - 1) ?? point;
      if (index === 0) path.moveTo((last.x + point.x) / 2, (last.y + point.y) / 2);
      if (isSoft) path.quadraticCurveTo(point.x, point.y, (point.x + next.x) / 2, (point.y + next.y) / 2);
      else path.lineTo(point.x, point.y);
    });
    path.closePath();
  }
  return path;
}

/** Each loop lists the edges that it crosses. Edge 2n runs right from sample n, and edge 2n + 1 down. */
function loopsOf(field: Float32Array, width: number, height: number): number[][] {
  const next = new Map<number, number>();
  const bit = (at: number) => ((field[at] ?? 0) > 0.5 ? 1 : 0);
  eachSquare({ left: 0, top: 0, right: width - 1, bottom: height - 1 }, (x, y) => {
    const at = y * width + x;
    const corners = bit(at) | (bit(at + 1) << 1) | (bit(at + width + 1) << 2) | (bit(at + width) << 3);
    if (corners === 0 || corners === 15) return;
    const isIn = (corner: number) => ((corners >> (corner % 4)) & 1) === 1;
    const edges = [2 * at, 2 * (at + 1) + 1, 2 * (at + width), 2 * at + 1];
    edges.forEach((edge, side) => {
      if (!isIn(side) || isIn(side + 1)) return;
      let entry = side + 1;
      while (!isIn(entry + 1)) entry++;
      next.set(edge, edges[entry % 4] ?? edge);
    });
  });
  const loops: number[][] = [];
  for (const first of next.keys()) {
    const loop = [];
    for (let edge = first, after = next.get(edge); after !== undefined; edge = after, after = next.get(edge)) {
      loop.push(edge);
      next.delete(edge);
    }
    loops.push(loop);
  }
  return loops;
}

/** The exact outline of some tiles. The area counts in tiles, and the path in metres. */
export function blocks(area: Area, covers: (x: number, y: number) => boolean, tileSize = 1): Path2D {
  const path = new Path2D();
  for (let y = area.top; y < area.bottom; y++) {
    for (let x = area.left; x < area.right; x++) {
      const first = x;
      while (x < area.right && covers(x, y)) x++;
      if (x > first) path.rect(first * tileSize, y * tileSize, (x - first) * tileSize, tileSize);
    }
  }
  return path;
}
