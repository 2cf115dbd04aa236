/** Covers set out of doors. */

import { around, box, circle, type Dice, ellipse, figure, fill, floor, polygon, stars, stroke, times } from "./shapes";
import type { Point, Shape } from "./shapes";

function ridge(dice: Dice, y: number, rise: number, peaks: number): string {
  const step = 120 / peaks;
  const line = times(2 * peaks + 1, (index): Point => {
    const height = index % 2 ? dice.between(0.55, 1) : dice.between(0, 0.25);
    return [index * step - 20 + dice.between(-0.25, 0.25) * step, y - height * rise];
  });
  return polygon([-40, 300], ...line, [240, 300]);
}

function pine(x: number, y: number, height: number): string {
  return times(4, (tier) => {
    const top = y - height * (1 - 0.19 * tier);
    const half = height * (0.1 + 0.04 * tier);
    return polygon([x, top], [x + half, top + height * 0.4], [x - half, top + height * 0.4]);
  }).join("");
}

function birds(dice: Dice): Shape {
  const flock = times(3, (index) => `M${30 + index * 19} ${dice.between(128, 156)}q4-4 7 1q3-5 7-1`);
  return stroke("ink", 1, flock);
}

export function mountains(dice: Dice): Shape[] {
  return [
    fill("bright", circle(dice.between(60, 140), 172, dice.between(28, 46))),
    fill("mid", ridge(dice, 232, 70, 2)),
    fill("deep", ridge(dice, 258, 52, 3), 0.55),
    fill("deep", ridge(dice, 288, 40, 3)),
  ];
}

export function sea(dice: Dice): Shape[] {
  const [x, horizon, radius] = [dice.between(80, 130), dice.between(200, 224), dice.between(42, 62)];
  const glints = times(8, (row) => {
    const half = radius * (1 - row / 9) * dice.between(0.65, 1);
    return box(x - half + dice.between(-5, 5), horizon + 5 + row * 9, 2 * half, 3.2 - row * 0.2);
  });
  const boat = x - radius * 0.45;
  const sails = `M${boat} ${horizon - 4}v-27l15 27zm-2 0v-20l-9 20zm-11 1h30l-4 4h-22z`;
  return [
    fill("bright", circle(x, horizon - radius * 0.3, radius)),
    fill("deep", floor(horizon)),
    fill("bright", glints),
    dice.pick([fill("deep", sails), birds(dice)]),
  ];
}

export function desert(dice: Dice): Shape[] {
  const x = dice.between(90, 120);
  const mesa = (left: number, width: number, top: number): string =>
    `M${left - 16} 252l13-18 3-${234 - top}h${width * 0.6}l2 6h${width * 0.4}l3 ${228 - top} 15 18z`;
  return [
    fill("bright", circle(x, 196, 66)),
    fill(
      "ground",
      times(5, (row) => box(0, 196 + row * 11, 200, 1.5 + row)),
    ),
    fill("mid", [mesa(2, dice.between(24, 40), dice.between(180, 205)), mesa(168, 30, dice.between(196, 216))]),
    fill("deep", floor(250)),
    fill("deep", figure(x, 251, 48) + ellipse(x, 205, 8, 1.3)),
  ];
}

export function forest(dice: Dice): Shape[] {
  const row = (count: number, y: number, height: number): string[] =>
    times(count, (index) => pine((index * 200) / (count - 1) + dice.between(-8, 8), y, height * dice.between(0.65, 1)));
  return [
    fill("bright", circle(dice.between(70, 130), 176, dice.between(38, 54))),
    fill("mid", [...row(9, 264, 76), floor(258)]),
    fill("deep", [...row(5, 296, 128), floor(286)]),
  ];
}

export function road(dice: Dice): Shape[] {
  const [x, horizon] = [dice.between(70, 130), dice.between(186, 206)];
  const along = (share: number, side: number): Point => [
    x + (100 - x + side * 4) * share,
    horizon + (300 - horizon) * share,
  ];
  const dashes = [0.08, 0.2, 0.4, 0.7].map((near) =>
    polygon(along(near, -1), along(near, 1), along(near * 1.36, 1), along(near * 1.36, -1)),
  );
  return [
    fill("bright", circle(x, horizon, 74), 0.22),
    fill("bright", circle(x, horizon, 48)),
    fill("mid", floor(horizon)),
    fill("deep", polygon([x - 2, horizon], [x + 2, horizon], [205, 300], [-5, 300])),
    fill("bright", dashes),
  ];
}

export function hills(dice: Dice): Shape[] {
  const x = dice.between(120, 150);
  const tree = box(x - 1.5, 204, 3, 40) + circle(x, 194, 17) + circle(x - 12, 204, 11) + circle(x + 12, 205, 10);
  return [
    fill("bright", circle(dice.between(60, 100), 188, dice.between(36, 52))),
    fill("mid", ellipse(dice.between(0, 40), 300, 150, dice.between(86, 100))),
    fill("deep", [ellipse(x, 320, 170, 84), dice.pick([tree, figure(x - 6, 238, 36) + figure(x + 6, 238, 31)])]),
    birds(dice),
  ];
}

export function planet(dice: Dice): Shape[] {
  const [x, y, radius, tilt] = [
    dice.between(85, 115),
    dice.between(196, 214),
    dice.between(42, 54),
    dice.between(12, 28),
  ];
  const ring = (reach: number, sweep: number): string => {
    const ends = [0.75, 0.25].map((turn) => around(x, y, reach, turn - tilt / 360));
    return `M${ends[0]}A${reach} ${reach / 4.5} ${-tilt} 0 ${sweep} ${ends[1]}`;
  };
  const rings = (sweep: number): Shape[] => [
    stroke("mid", 5, ring(radius * 1.6, sweep)),
    stroke("ink", 1, ring(radius * 1.9, sweep)),
  ];
  const shadow = `M${x} ${y - radius}a${radius} ${radius} 0 0 1 0 ${2 * radius}a${radius / 2} ${radius} 0 0 0 0 ${-2 * radius}`;
  return [
    stars(dice, 36, 296),
    ...rings(1),
    fill("bright", circle(x, y, radius)),
    fill("deep", shadow, 0.35),
    ...rings(0),
    fill("mid", circle(dice.between(20, 50), dice.between(132, 150), 7)),
  ];
}

export function eclipse(dice: Dice): Shape[] {
  const [y, radius] = [dice.between(186, 196), dice.between(38, 46)];
  return [
    stars(dice, 22, 250),
    ...[26, 16, 8].map((glow) => fill("mid", circle(100, y, radius + glow), 0.3)),
    fill("bright", circle(100, y, radius + 2)),
    fill("deep", circle(100 + dice.between(2, 6), y + 2, radius - 1)),
    fill("mid", ellipse(100, 330, 190, 62)),
    fill("ink", figure(dice.between(85, 115), 270, 22)),
  ];
}

export function grid(dice: Dice): Shape[] {
  const [horizon, half] = [dice.between(214, 230), dice.between(44, 62)];
  const lines = [
    ...times(13, (index) => `M${100 + (index - 6) * 16} ${horizon}L${100 + (index - 6) * 64} 300`),
    ...times(7, (index) => `M0 ${horizon + index * index * 2.2}h200`),
  ];
  const pyramid = polygon([100, 128], [100 + half, horizon], [100 - half, horizon]);
  return [
    stars(dice, 24, horizon),
    fill("bright", dice.pick([pyramid, circle(100, horizon - 32, half)])),
    fill(
      "ground",
      times(4, (row) => box(0, horizon - 38 + row * 10, 200, 1 + row)),
    ),
    fill("deep", floor(horizon)),
    stroke("mid", 1, lines),
  ];
}

export function flowers(dice: Dice): Shape[] {
  return times(3, (index) => {
    const [x, y] = [
      42 + index * 58 + dice.between(-5, 5),
      index === 1 ? dice.between(156, 170) : dice.between(196, 236),
    ];
    const [size, petals] = [dice.between(14, 19), dice.pick([5, 6, 8])];
    const head = times(petals, (petal) => circle(...around(x, y, size, petal / petals), (size * 3.3) / petals));
    return [
      stroke("deep", 2, `M${x} ${y}V300`),
      fill("deep", `M${x} ${y + 62}q0-22 22-24q0 22-22 24m0 14q0-22-22-24q0 22 22 24`),
      fill(index === 1 ? "bright" : "mid", [...head, circle(x, y, size)]),
      fill("deep", circle(x, y, size * 0.45)),
    ];
  }).flat();
}

export function balloons(dice: Dice): Shape[] {
  const hand = dice.between(80, 120);
  const places = times(6, (index): Point => [
    34 + index * 26 + dice.between(-4, 4),
    (index % 2 ? 150 : 188) + dice.between(-6, 12),
  ]);
  return [
    stroke(
      "ink",
      0.7,
      places.map(([x, y]) => `M${x} ${y + 22}Q${x} 250 ${hand} 300`),
      0.8,
    ),
    ...places.map(([x, y], index) =>
      fill((["bright", "mid", "deep"] as const)[index % 3], `${ellipse(x, y, 20, 24)}M${x} ${y + 22}l3 6h-6z`, 0.94),
    ),
  ];
}
