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
  /** For one of the player's own lines: why it does not count as delivered. */
  readonly deliveryNote?: string;
}

/** The lines of the chat log, and the one that is shown as a banner. */
export class ChatLog {
  lines: readonly Line[] = [];
  private currentBanner?: { line: Line; untilMs: number };

  get banner(): Line | undefined {
    return this.currentBanner && performance.now() < this.currentBanner.untilMs ? this.currentBanner.line : undefined;
  }

  find(id: number): Line | undefined {
    return this.lines.find((line) => line.id === id);
  }

  setDeliveryNote(id: number, deliveryNote?: string): void {
    if (this.find(id)?.deliveryNote === deliveryNote) return;
    this.lines = this.lines.map((line) => (line.id === id ? { ...line, deliveryNote } : line));
  }

  /** Returns the line's id, which is above zero. */
  add(tone: Tone, text: string, more: Omit<Line, "id" | "tone" | "text"> = {}): number {
    const line = { id: (this.lines.at(-1)?.id ?? 0) + 1, tone, text, ...more };
    this.lines = [...this.lines.slice(1 - MAX_LINES), line];
    if (tone === "news" || tone === "refusal") {
      this.currentBanner = { line, untilMs: performance.now() + (tone === "news" ? 10_000 : 3_000) };
    }
    return line.id;
  }
}
