/** Covers that show one thing. */

import { around, box, circle, type Dice, ellipse, figure, fill, floor, polygon, stars, stroke, times } from "./shapes";
import type { Shape } from "./shapes";

export function clock(dice: Dice): Shape[] {
  const [x, y, hour] = [dice.between(90, 110), 208, dice.between(0, 1)];
  const ticks = times(12, (tick) => `M${around(x, y, tick % 3 ? 54 : 47, tick / 12)}L${around(x, y, 60, tick / 12)}`);
  return [
    fill("mid", circle(x, y, 77)),
    fill("bright", circle(x, y, 67)),
    stroke("deep", 2.5, [...ticks, `M${x} ${y}L${around(x, y, 50, hour * 12)}`]),
    stroke("deep", 5, `M${x} ${y}L${around(x, y, 32, hour)}`),
    fill("deep", circle(x, y, 5)),
  ];
}

export function umbrella(dice: Dice): Shape[] {
  const x = dice.between(88, 112);
  const rain = times(46, () => `M${dice.between(0, 206)} ${dice.between(122, 270)}l-3 12`);
  return [
    stroke("mid", 1, rain),
    fill("mid", floor(282)),
    stroke("deep", 1.6, `M${x} 144V240`),
    fill("deep", [figure(x - 15, 286, 78), figure(x + 14, 286, 70)]),
    fill("bright", `M${x - 60} 200a60 50 0 0 1 120 0${"q-15-13-30 0".repeat(4)}z`),
  ];
}

export function moon(dice: Dice): Shape[] {
  const [x, y] = [dice.between(100, 124), dice.between(176, 186)];
  const clouds = times(3, (index) => {
    const [left, length] = [dice.between(-20, 110), dice.between(60, 110)];
    return `M${left} ${200 + index * 19}h${length}a4 4 0 0 1 0 8h${-length}a4 4 0 0 1 0-8z`;
  });
  return [
    stars(dice, 26, 250),
    fill("bright", `M${x} ${y - 50}a52 52 0 1 0 34 84a46 46 0 0 1-34-84z`),
    fill("mid", clouds),
    fill("deep", ellipse(dice.between(60, 140), 326, 170, 56)),
  ];
}

export function house(dice: Dice): Shape[] {
  const [x, eaves] = [dice.between(84, 116), dice.between(192, 208)];
  const windows = times(6, (index) => box(x - 27 + (index % 3) * 22, eaves + 9 + Math.floor(index / 3) * 24, 10, 14));
  const lit = windows.filter((_, index) => !index || dice.between(0, 1) < 0.4);
  return [
    fill("bright", circle(x + dice.pick([-42, 42]), 166, 30)),
    fill("mid", ellipse(x, 310, 190, 66)),
    fill("deep", [box(x - 38, eaves, 76, 80), box(x + 17, eaves - 38, 9, 39), ellipse(x, 322, 150, 56)]),
    fill("deep", polygon([x - 48, eaves + 1], [x, eaves - 42], [x + 48, eaves + 1])),
    fill("mid", windows),
    fill("bright", lit),
  ];
}

export function waves(dice: Dice): Shape[] {
  const width = dice.pick([40, 50, 66]);
  const swell = (row: number): string =>
    `M${-dice.between(0, width)} ${186 + row * 24}${`q${width / 2} ${width / 2.2} ${width} 0`.repeat(6)}V300H-70z`;
  return [
    fill("bright", circle(dice.between(70, 130), 176, dice.between(34, 46))),
    ...(["mid", "deep", "mid", "deep", "mid"] as const).map((colour, row) => fill(colour, swell(row))),
  ];
}

export function crowd(dice: Dice): Shape[] {
  const [row, place, left] = [dice.pick([1, 2]), dice.pick([2, 3, 4]), dice.between(-8, 8)];
  const person = (rank: number, file: number): string =>
    figure(left + file * 28 + (rank % 2) * 14, 172 + rank * 46, 42 + rank * 3);
  const others = times(4, (rank) => times(8, (file) => (rank === row && file === place ? "" : person(rank, file))));
  return [
    fill("bright", circle(left + place * 28 + (row % 2) * 14, 150 + row * 45, 29)),
    fill("mid", others.flat()),
    fill("deep", person(row, place)),
  ];
}

export function stage(dice: Dice): Shape[] {
  const x = dice.between(88, 112);
  const curtain = (edge: number, side: number): string =>
    `M${edge} 124h${side * 84}q${side * -6} 78 ${side * -62} 108l${side * 10} 46H${edge}z`;
  return [
    fill("deep", box(0, 124, 200, 176)),
    fill("bright", polygon([x - 8, 124], [x + 8, 124], [x + 46, 278], [x - 46, 278]), 0.75),
    fill("bright", ellipse(x, 278, 46, 9)),
    fill("mid", [curtain(0, 1), curtain(200, -1)]),
    fill("mid", `M0 122h200v14${"q-12.5 14-25 0".repeat(8)}z`),
    fill("deep", figure(x, 280, 64)),
  ];
}

export function wire(dice: Dice): Shape[] {
  const sag = dice.between(8, 18);
  const height = (x: number, strand: number): number => 180 + strand * 26 + sag * (1 - (x / 100 - 1) ** 2);
  const strands = times(3, (strand) => `M0 ${height(0, strand)}q100 ${2 * sag} 200 0`);
  const barbs = times(21, (index) => {
    const x = 8 + (index % 7) * 29 + dice.between(0, 10);
    return `M${x - 3} ${height(x, Math.floor(index / 7)) - 4}l6 8m0-8l-6 8`;
  });
  return [
    fill("mid", ellipse(100, 310, 190, 54)),
    fill("bright", circle(dice.between(80, 120), 192, dice.between(48, 60))),
    stroke("deep", 1.5, [...strands, ...barbs]),
    fill("deep", [box(dice.between(20, 44), 158, 7, 140), box(dice.between(156, 176), 164, 7, 140), floor(280)]),
  ];
}
