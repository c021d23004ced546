// Deterministic noise: a place or a name looks the same on every screen, and each time that it is drawn.

/** Hashes integer coordinates to a number from 0 to 1. */
export function hashNoise(x: number, y: number, salt = 0): number {
  let bits = Math.imul(x, 0x27d4eb2d) ^ Math.imul(y, 0x165667b1) ^ Math.imul(salt + 1, 0x9e3779b1);
  bits = Math.imul(bits ^ (bits >>> 15), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
}

/** Value noise: `hashNoise`, interpolated between integer points. */
export function valueNoise(x: number, y: number): number {
  const [left, top] = [Math.floor(x), Math.floor(y)];
  const row = (at: number) => hashNoise(left, at) * (1 - x + left) + hashNoise(left + 1, at) * (x - left);
  return row(top) * (1 - y + top) + row(top + 1) * (y - top);
}

export function seedOf(text: string): number {
  let seed = 0;
  for (let at = 0; at < text.length; at++) seed = (Math.imul(seed, 31) + text.charCodeAt(at)) | 0;
  return seed;
}

export const pick = <T>(choices: readonly [T, ...T[]], share: number): T =>
  choices[Math.floor(share * choices.length)] ?? choices[0];
