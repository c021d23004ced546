import type { Point } from "@plesio/client";

const MAX_SHOWN = 64;

/** A text that floats up from a place, or without one a burst of sparks. */
export interface Flourish {
  readonly place: Point;
  readonly colour: string;
  readonly text?: string;
  /** Where a line to the place starts. */
  readonly from?: Point;
}

export class Flourishes {
  private all: { flourish: Flourish; startMs: number }[] = [];

  add(flourish: Flourish): void {
    this.all = [...this.all.slice(1 - MAX_SHOWN), { flourish, startMs: performance.now() }];
  }

  /** Each with its age, from 0 to 1. */
  showing(): (readonly [Flourish, number])[] {
    const nowMs = performance.now();
    return this.all
      .map(({ flourish, startMs }) => [flourish, (nowMs - startMs) / (flourish.text ? 1_300 : 450)] as const)
      .filter(([, age]) => age < 1);
  }
}
