import type { Point } from "@plesio/client";

const MAX_SHOWN = 64;

/** A floating text, or without a text a burst of sparks. */
export interface VisualEffect {
  readonly place: Point;
  readonly colour: string;
  readonly text?: string;
  /** Where a line to the place starts. */
  readonly from?: Point;
}

export class Effects {
  private all: { effect: VisualEffect; startMs: number }[] = [];

  add(effect: VisualEffect): void {
    this.all = [...this.all.slice(1 - MAX_SHOWN), { effect, startMs: performance.now() }];
  }

  /** The active effects, each with its progress from 0 to 1. */
  showing(): (readonly [VisualEffect, number])[] {
    const nowMs = performance.now();
    return this.all
      .map(({ effect, startMs }) => [effect, (nowMs - startMs) / (effect.text ? 1_300 : 450)] as const)
      .filter(([, age]) => age < 1);
  }
}
