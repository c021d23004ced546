const MAX_LINES = 100;

export type Tone = "say" | "party" | "whisper" | "news" | "note" | "refusal";

export interface Person {
  readonly id: bigint;
  readonly name: string;
}

export interface Line {
  readonly id: number;
  readonly tone: Tone;
  readonly from?: string;
  readonly to?: string;
  readonly text: string;
  readonly replyTo?: Person;
  /** For an own line: why it cannot be taken as delivered. */
  readonly doubt?: string;
}

/** The chat's lines, and the one that is shown large. */
export class Journal {
  lines: readonly Line[] = [];
  private headline?: { line: Line; untilMs: number };

  get banner(): Line | undefined {
    return this.headline && performance.now() < this.headline.untilMs ? this.headline.line : undefined;
  }

  find(id: number): Line | undefined {
    return this.lines.find((line) => line.id === id);
  }

  setDoubt(id: number, doubt?: string): void {
    if (this.find(id)?.doubt === doubt) return;
    this.lines = this.lines.map((line) => (line.id === id ? { ...line, doubt } : line));
  }

  /** Returns the line's id, which is above zero. */
  add(tone: Tone, text: string, more: Omit<Line, "id" | "tone" | "text"> = {}): number {
    const line = { id: (this.lines.at(-1)?.id ?? 0) + 1, tone, text, ...more };
    this.lines = [...this.lines.slice(1 - MAX_LINES), line];
    if (tone === "news" || tone === "refusal") {
      this.headline = { line, untilMs: performance.now() + (tone === "news" ? 10_000 : 3_000) };
    }
    return line.id;
  }
}
