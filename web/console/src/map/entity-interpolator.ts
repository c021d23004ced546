import type { EntitySummary } from "../api/responses.js";
import type { Point } from "./area.js";

const MAX_GLIDE_MS = 3000;

/** Anything faster was a teleport. */
const MAX_METRES_PER_MS = 0.04;

/** Interpolates each entity from where it was drawn to its position in the newest response. */
export class EntityInterpolator {
  private members: { entity: EntitySummary; from: Point }[] = [];
  private sinceMs = -Infinity;
  private glideMs = 1;

  replace(entities: EntitySummary[], nowMs: number): void {
    const drawn = new Map(this.at(nowMs).map((entity) => [entity.id, entity]));
    this.glideMs = Math.min(MAX_GLIDE_MS, Math.max(1, nowMs - this.sinceMs));
    this.sinceMs = nowMs;
    const reach = MAX_METRES_PER_MS * Math.max(1000, this.glideMs);
    this.members = entities.map((entity) => {
      const from = drawn.get(entity.id) ?? entity;
      return { entity, from: Math.hypot(from.x - entity.x, from.y - entity.y) > reach ? entity : from };
    });
  }

  isMoving(nowMs: number): boolean {
    const moves = ({ entity, from }: (typeof this.members)[number]) => entity.x !== from.x || entity.y !== from.y;
    return nowMs < this.sinceMs + this.glideMs && this.members.some(moves);
  }

  at(nowMs: number): EntitySummary[] {
    const left = Math.max(0, 1 - (nowMs - this.sinceMs) / this.glideMs);
    return this.members.map(({ entity, from }) => ({
      ...entity,
      x: entity.x + (from.x - entity.x) * left,
      y: entity.y + (from.y - entity.y) * left,
    }));
  }
}
