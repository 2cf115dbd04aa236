/** Abstract covers, which also work upside down with the title below. */

import { around, box, circle, type Dice, fill, polygon, SKY, stroke, times } from "./shapes";
import type { Shape } from "./shapes";

const INKS = ["bright", "mid", "deep"] as const;

export function vortex(dice: Dice): Shape[] {
  const [turn, twist, rings] = [dice.between(0, 1), dice.between(0.04, 0.12), dice.pick([7, 9, 11])];
  const colours = dice.pick([["bright", "deep"] as const, ["mid", "ground"] as const]);
  let [x, y] = [100, 206];
  return times(rings, (ring) => {
    if (ring) [x, y] = around(x, y, 50 / rings, turn + ring * twist);
    return fill(ring === rings - 1 ? "bright" : colours[ring % 2], circle(x, y, 82 * (1 - ring / rings)));
  });
}

export function eye(dice: Dice): Shape[] {
  const [x, y] = [100 + dice.between(-14, 14), 208];
  const lid = (open: number): string => `M8 ${y}Q100 ${y - open} 192 ${y}Q100 ${y + open} 8 ${y}z`;
  const iris = times(28, (ray) => `M${around(x, y, 17, ray / 28)}L${around(x, y, 29, ray / 28)}`);
  return [
    stroke("mid", 2, [lid(108), lid(134), lid(160)]),
    fill("bright", lid(82)),
    fill("mid", circle(x, y, 33)),
    stroke("deep", 1, iris),
    fill("deep", circle(x, y, 14)),
    fill("bright", circle(x + 8, y - 8, 4.5)),
  ];
}

export function drips(dice: Dice): Shape[] {
  const layer = (count: number, longest: number): string => {
    const radius = 50 / count;
    const runs = times(count, () => {
      const [tip, root] = [dice.between(longest, 244), dice.between(252, 276)];
      return `V${tip}a${radius} ${radius} 0 0 1 ${2 * radius} 0V${root}a${radius} ${radius} 0 0 0 ${2 * radius} 0`;
    });
    return `M0 300${runs.join("")}V300z`;
  };
  return [fill("mid", layer(7, 132)), fill("bright", layer(10, 156))];
}

export function tiles(dice: Dice): Shape[] {
  const across = dice.pick([3, 4]);
  const size = 200 / across;
  return times(across * (across - 1), (index) => {
    const [x, y] = [(index % across) * size, 300 - (Math.floor(index / across) + 1) * size];
    const back = dice.pick([...INKS, "ground"] as const);
    const form = dice.pick([
      circle(x + size / 2, y + size / 2, size * 0.36),
      `M${x} ${y}a${size} ${size} 0 0 1 ${size} ${size}H${x}z`,
      `M${x} ${y + size}a${size} ${size} 0 0 1 ${size} ${-size}v${size}z`,
      `M${x} ${y + size / 2}a1 1 0 0 0 ${size} 0zm0 ${-size / 2}a1 1 0 0 0 ${size} 0z`,
      polygon([x, y + size], [x + size / 2, y], [x + size, y + size]),
    ]);
    return [fill(back, box(x, y, size, size)), fill(dice.pick(INKS.filter((ink) => ink !== back)), form)];
  }).flat();
}

export function pair(dice: Dice): Shape[] {
  const [radius, apart, turn] = [dice.between(50, 58), dice.between(24, 34), dice.between(0.14, 0.36)];
  const half = Math.sqrt(radius ** 2 - apart ** 2);
  const [top, bottom] = [0.25, 0.75].map((quarter) => around(100, 208, half, turn + quarter));
  return [
    fill("bright", circle(...around(100, 208, apart, turn), radius)),
    fill("mid", circle(...around(100, 208, -apart, turn), radius)),
    fill("deep", `M${top}A${radius} ${radius} 0 0 1 ${bottom}A${radius} ${radius} 0 0 1 ${top}`),
  ];
}

export function slashes(dice: Dice): Shape[] {
  const slope = dice.between(0.35, 0.55);
  const streaks = times(8, (index) => {
    const [end, y, thick] = [dice.between(110, 230), 140 + 200 * slope + index * 17, dice.between(6, 15)];
    return fill(
      index % 2 ? "mid" : "deep",
      polygon([0, y], [end, y - end * slope], [end - 14, y - (end - 14) * slope + thick], [0, y + thick]),
    );
  });
  return [fill("bright", circle(dice.between(85, 125), 196, dice.between(52, 68))), ...streaks];
}

export function burst(dice: Dice): Shape[] {
  const points = dice.pick([11, 14, 18]);
  const [x, y] = [dice.between(88, 112), 212];
  return (["deep", "mid", "bright"] as const).map((colour, layer) => {
    const reach = (corner: number): number => (92 - layer * 24) * (corner % 2 ? 0.58 : dice.between(0.8, 1));
    return fill(colour, polygon(...times(2 * points, (corner) => around(x, y, reach(corner), corner / points / 2))));
  });
}

export function fan(dice: Dice): Shape[] {
  const blades = dice.pick([9, 13, 17]);
  const edge = (blade: number): string => `${around(100, 300, 172, 0.84 + (0.32 * blade) / blades)}`;
  return [
    ...times(blades, (blade) =>
      fill(blade % 2 ? "mid" : "bright", `M100 300L${edge(blade)}A172 172 0 0 1 ${edge(blade + 1)}z`),
    ),
    stroke("ground", 2.5, [circle(100, 300, 150), circle(100, 300, 66)]),
    fill("deep", circle(100, 300, 56)),
  ];
}

export function rhythm(dice: Dice): Shape[] {
  const [phase, pace] = [dice.between(0, 6), dice.between(0.5, 0.9)];
  return times(9, (index) => {
    const [x, half] = [20 + index * 20, dice.between(12, 44)];
    const y = 208 + 28 * Math.sin(phase + index * pace);
    return fill(INKS[index % 3], `M${x - 7} ${y - half}a7 7 0 0 1 14 0v${2 * half}a7 7 0 0 1-14 0z`);
  });
}

export function halftone(dice: Dice): Shape[] {
  const [focusX, focusY] = [dice.between(50, 150), dice.between(180, 240)];
  const dots = times(13 * 12, (index) => {
    const [x, y] = [10 + (index % 13) * 15, SKY + 10 + Math.floor(index / 13) * 15];
    return circle(x, y, Math.max(0.8, 8 - Math.hypot(x - focusX, y - focusY) / 15));
  });
  return [fill("mid", circle(200 - focusX, 420 - focusY, 52)), fill("bright", dots)];
}

export function blinds(dice: Dice): Shape[] {
  const [slant, x] = [dice.between(14, 34), dice.between(80, 120)];
  const slats = times(12, (index) => {
    const y = SKY + slant + index * 15;
    return polygon([0, y], [200, y - slant], [200, y - slant + 5], [0, y + 5]);
  });
  return [
    fill("mid", polygon([0, SKY + slant + 1], [200, SKY + 1], [200, 300], [0, 300])),
    fill("bright", circle(x, 216, 56)),
    fill("ground", slats),
  ];
}

export function ribbons(dice: Dice): Shape[] {
  const [swing, bend] = [dice.between(40, 90), dice.between(70, 130)];
  return (["bright", "mid", "deep", "bright", "mid"] as const).map((colour, index) => {
    const y = 162 + index * 25;
    return stroke(colour, 17, `M-20 ${y + 14}C${bend - 20} ${y - swing} ${bend + 10} ${y + swing} 220 ${y - 26}`);
  });
}

export function target(dice: Dice): Shape[] {
  const [x, y] = [dice.between(80, 120), dice.between(204, 214)];
  const holes = times(3, () => circle(...around(x, y, dice.between(14, 56), dice.between(0, 1)), 4));
  return [
    ...(["mid", "ground", "bright", "ground", "bright"] as const).map((colour, ring) =>
      fill(colour, circle(x, y, 76 - ring * 15)),
    ),
    stroke("ink", 1, `M0 ${y}h200M${x} ${SKY + 4}V300`),
    fill("deep", holes),
  ];
}
