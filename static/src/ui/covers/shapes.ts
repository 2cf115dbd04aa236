/** Flat shapes on a cover of 200 by 300. The title takes the top third, so art stays below `SKY`. */

export const WIDTH = 200;
export const HEIGHT = 300;
export const SKY = 118;

export type Colour = "ground" | "ink" | "bright" | "mid" | "deep";
export type Point = [x: number, y: number];

export interface Shape {
  path: string;
  colour: Colour;
  opacity?: number;
  /** Drawn as a line of this width, and not filled. */
  line?: number;
}

export interface Dice {
  between(least: number, most: number): number;
  pick<Item>(items: readonly Item[]): Item;
}

export type Motif = (dice: Dice) => Shape[];

/** The same throws for the same text, so a film has one cover everywhere. FNV-1a seeds a Weyl sequence. */
export function diceFor(text: string): Dice {
  let state = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) state = Math.imul(state ^ text.charCodeAt(index), 0x01000193);
  function next(): number {
    state = (state + 0x9e3779b9) | 0;
    const mixed = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    return (Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97) >>> 0) / 2 ** 32;
  }
  return {
    between: (least, most) => least + next() * (most - least),
    pick: (items) => items[Math.floor(next() * items.length)],
  };
}

export function times<Item>(count: number, make: (index: number) => Item): Item[] {
  return Array.from({ length: Math.round(count) }, (_, index) => make(index));
}

/** Many paths of one colour make one element, which keeps a page of covers light. */
export function fill(colour: Colour, path: string | string[], opacity?: number): Shape {
  return { colour, path: [path].flat().join(""), opacity };
}

export function stroke(colour: Colour, line: number, path: string | string[], opacity?: number): Shape {
  return { ...fill(colour, path, opacity), line };
}

export function ellipse(x: number, y: number, across: number, down: number): string {
  return `M${x - across} ${y}a${across} ${down} 0 1 1 ${2 * across} 0a${across} ${down} 0 1 1 ${-2 * across} 0z`;
}

export function circle(x: number, y: number, radius: number): string {
  return ellipse(x, y, radius, radius);
}

export function box(x: number, y: number, width: number, height: number): string {
  return `M${x} ${y}h${width}v${height}h${-width}z`;
}

export function polygon(...points: Point[]): string {
  return `M${points.join(" ")}z`;
}

export function around(x: number, y: number, radius: number, turn: number): Point {
  return [x + radius * Math.sin(turn * 2 * Math.PI), y - radius * Math.cos(turn * 2 * Math.PI)];
}

/** Everything from height `y` down. */
export function floor(y: number): string {
  return box(0, y, WIDTH, HEIGHT - y);
}

export function arch(x: number, top: number, radius: number, bottom: number): string {
  return `M${x - radius} ${bottom}V${top + radius}a${radius} ${radius} 0 0 1 ${2 * radius} 0V${bottom}z`;
}

/** Someone in a long coat, standing at (x, y). */
export function figure(x: number, y: number, height: number): string {
  const unit = height / 20;
  // prettier-ignore
  const side: Point[] = [[0, 16.6], [2.3, 15.6], [3, 6], [1.8, 6], [1.5, 0], [0.5, 0], [0.2, 6]];
  const right = side.map(([across, up]): Point => [x + across * unit, y - up * unit]);
  const left = right.map(([across, down]): Point => [2 * x - across, down]).reverse();
  return circle(x, y - 18.3 * unit, 1.7 * unit) + polygon(...right, ...left);
}

export function stars(dice: Dice, count: number, lowest: number): Shape {
  const specks = times(count, () => circle(dice.between(4, 196), dice.between(SKY, lowest), dice.between(0.4, 1.2)));
  return fill("ink", specks, 0.8);
}
