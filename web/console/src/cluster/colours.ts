const PALETTE = ["#4cb8f5", "#b48cff", "#4fd6a4", "#f7b955", "#f78fc2", "#b5dc5a", "#ff9466", "#8c9dff"];
const GOLDEN_ANGLE_DEGREES = 137.5;

/** At 0.1%, 1%, 10% and 100%. */
const LOAD_HUES = [228, 175, 48, 0];

/** Assigns colours in the order of first use, so that each name keeps its colour while others come and go. */
function colourAssigner(first: number): (name: string) => string {
  const assigned = new Map<string, string>();
  return (name) => {
    const listed = assigned.size < PALETTE.length ? PALETTE[(first + assigned.size) % PALETTE.length] : undefined;
    const colour = assigned.get(name) ?? listed ?? `hsl(${(assigned.size * GOLDEN_ANGLE_DEGREES) % 360} 70% 68%)`;
    assigned.set(name, colour);
    return colour;
  };
}

export const nodeColour = colourAssigner(0);
export const reasonColour = colourAssigner(3);

/** From blue at 0.1% of a thread to red at all of one. The scale is logarithmic, since most zones are nearly idle. */
export function loadColour(load: number): string {
  const decades = Math.min(3, Math.max(0, 3 + Math.log10(load)));
  const [from = 0, to = from] = LOAD_HUES.slice(Math.floor(decades));
  return `hsl(${Math.round(from + (to - from) * (decades % 1))} 80% 58%)`;
}
