const MAX_LINES = 100;

export type Tone = "say" | "party" | "whisper" | "news" | "note" | "refusal";

export interface Line {
  readonly id: number;
  readonly tone: Tone;
  readonly from?: string;
  readonly text: string;
}

/** The chat's lines, and the one that is shown large. */
export class Journal {
  lines: readonly Line[] = [];
  private headline?: { line: Line; untilMs: number };

  get banner(): Line | undefined {
    return this.headline && performance.now() < this.headline.untilMs ? this.headline.line : undefined;
  }

  add(tone: Tone, text: string, from?: string): void {
    const line = { id: (this.lines.at(-1)?.id ?? 0) + 1, tone, text, from };
    this.lines = [...this.lines.slice(1 - MAX_LINES), line];
    if (tone === "news" || tone === "refusal") {
      this.headline = { line, untilMs: performance.now() + (tone === "news" ? 10_000 : 3_000) };
    }
  }
}
