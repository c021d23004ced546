const PALETTE = ["#4cb8f5", "#b48cff", "#4fd6a4", "#f7b955", "#f78fc2", "#b5dc5a", "#ff9466", "#8c9dff"];
const GOLDEN_ANGLE_DEGREES = 137.5;

/** At 0.1%, 1%, 10% and 100%. */
const LOAD_HUES = [228, 175, 48, 0];

/** Hands out colours in the order of asking, so that each name keeps its own while others come and go. */
function dealer(first: number): (name: string) => string {
  const dealt = new Map<string, string>();
  return (name) => {
    const listed = dealt.size < PALETTE.length ? PALETTE[(first + dealt.size) % PALETTE.length] : undefined;
    const colour = dealt.get(name) ?? listed ?? `hsl(${(dealt.size * GOLDEN_ANGLE_DEGREES) % 360} 70% 68%)`;
    dealt.set(name, colour);
    return colour;
  };
}

export const nodeColour = dealer(0);
export const reasonColour = dealer(3);

/** From blue at 0.1% of a thread to red at all of one. The scale is logarithmic, since most zones are nearly idle. */
export function loadColour(load: number): string {
  const decades = Math.min(3, Math.max(0, 3 + Math.log10(load)));
  const [from = 0, to = from] = LOAD_HUES.slice(Math.floor(decades));
  return `hsl(${Math.round(from + (to - from) * (decades % 1))} 80% 58%)`;
}
