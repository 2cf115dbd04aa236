/** Covers set in streets and rooms. */

import { arch, box, circle, type Dice, ellipse, figure, fill, floor, polygon, stars, stroke, times } from "./shapes";
import type { Shape } from "./shapes";

function city(dice: Dice, tallest: number): Shape[] {
  const towers: string[] = [];
  const windows: string[] = [];
  for (let x = -6; x < 200;) {
    const [bays, top] = [dice.pick([3, 4, 5]), dice.between(tallest, 268)];
    towers.push(box(x, top, bays * 6 + 5, 300), box(x + 8, top - 6, dice.pick([1, bays * 6 - 11]), 7));
    for (let y = top + 6; y < 294; y += 9) {
      const lit = times(bays, (bay) => box(x + 4 + bay * 6, y, 2.6, 4)).filter(() => dice.between(0, 1) < 0.25);
      windows.push(...lit);
    }
    x += bays * 6 + 4;
  }
  return [fill("deep", towers), fill("bright", windows)];
}

export function skyline(dice: Dice): Shape[] {
  return [
    fill("bright", circle(dice.between(60, 140), 170, dice.between(30, 46))),
    fill(
      "mid",
      times(9, (index) => box(index * 23 - 3, dice.between(166, 226), 21, 200)),
    ),
    ...city(dice, 196),
  ];
}

export function searchlights(dice: Dice): Shape[] {
  const beams = times(3, (index) => {
    const [from, x, y] = [170 - index * 70, 42 + index * 58 + dice.between(-10, 10), dice.between(132, 156)];
    return [fill("bright", `M${from} 300L${x - 24} ${y}a24 8 0 0 1 48 0z`, 0.5), fill("bright", ellipse(x, y, 24, 8))];
  });
  return [...beams.flat(), ...city(dice, 246)];
}

export function doorway(dice: Dice): Shape[] {
  const [x, sill, lean] = [dice.between(80, 120), dice.between(224, 238), dice.between(-50, 50)];
  return [
    fill("deep", floor(sill)),
    fill("bright", dice.pick([box(x - 26, 128, 52, sill - 128), arch(x, 126, 26, sill)])),
    fill("mid", polygon([x - 26, sill], [x + 26, sill], [x + lean + 72, 300], [x + lean - 72, 300])),
    fill("deep", figure(x, sill + 1, 62)),
    fill("deep", polygon([x - 5, sill], [x + 5, sill], [x + lean + 17, 300], [x + lean - 17, 300])),
  ];
}

export function stairs(dice: Dice): Shape[] {
  const steps = dice.pick([7, 8, 10]);
  const [tread, riser, reached] = [200 / steps, 130 / steps, Math.floor(steps / 2)];
  const flight = (drop: number): string => `M0 ${300 + drop}${`v${-riser}h${tread}`.repeat(steps)}V400z`;
  const [x, y] = [(reached - 0.5) * tread, 300 - reached * riser];
  return [
    fill("bright", circle(x, y - 44, dice.between(46, 58))),
    fill("mid", flight(0)),
    fill("deep", [flight(riser * 2), figure(x, y, 48)]),
  ];
}

export function arcade(dice: Dice): Shape[] {
  const [x, drift] = [dice.between(92, 108), dice.between(-7, 7)];
  const colours = dice.pick([["deep", "mid", "ground", "bright"] as const, ["mid", "deep", "mid", "bright"] as const]);
  return [
    ...colours.map((colour, depth) => fill(colour, arch(x + depth * drift, 124 + depth * 24, 80 - depth * 17, 300))),
    fill("deep", figure(x + 3 * drift, 300, 52)),
  ];
}

export function windowpane(dice: Dice): Shape[] {
  const [left, panes] = [dice.between(36, 64), dice.pick([2, 3])];
  const bars = [...times(panes - 1, (bar) => `M${left + ((bar + 1) * 100) / panes} 124v130`), `M${left} 176h100`];
  return [
    fill("bright", box(left, 126, 100, 126)),
    fill("mid", [`M${left} 126h34q-2 60-34 84z`, `M${left + 100} 126h-34q2 60 34 84z`]),
    stroke("ground", 3, bars),
    fill("deep", [figure(left + dice.pick([30, 70]), 292, 104), floor(252)]),
  ];
}

export function castle(dice: Dice): Shape[] {
  const x = dice.between(88, 112);
  const towers = [44, 72, 104, 62, 38].map((height, index) => {
    const [middle, top] = [x + (index - 2) * 19, 268 - height * dice.between(0.85, 1)];
    return {
      wall: box(middle - 7, top, 14, 120) + polygon([middle - 10, top + 1], [middle, top - 28], [middle + 10, top + 1]),
      window: arch(middle, top + 7, 2, top + 16),
    };
  });
  return [
    stars(dice, 20, 240),
    fill("bright", circle(x + dice.between(-20, 20), 188, 58)),
    fill("mid", [ellipse(10, 300, 90, 56), ellipse(200, 300, 80, 66)]),
    fill("deep", [...towers.map((tower) => tower.wall), box(x - 40, 242, 80, 50), ellipse(x, 312, 120, 48)]),
    fill("bright", [...towers.map((tower) => tower.window), arch(x, 250, 6, 268)]),
  ];
}

export function streetlamp(dice: Dice): Shape[] {
  const x = dice.between(88, 120);
  const rain = times(34, () => `M${dice.between(0, 206)} ${dice.between(122, 260)}l-4 14`);
  return [
    stroke("mid", 0.8, rain),
    fill("deep", floor(268)),
    fill("bright", polygon([x - 7, 138], [x + 7, 138], [x + 56, 276], [x - 56, 276]), 0.55),
    fill("bright", ellipse(x, 276, 56, 10)),
    stroke("ink", 2.5, `M${x - 66} 280V146q0-22 32-22t34 8`),
    fill("ink", `M${x - 11} 139a11 9 0 0 1 22 0z`),
    fill("deep", figure(x + 6, 278, 66) + ellipse(x + 6, 215, 10, 1.6)),
  ];
}

export function keyhole(dice: Dice): Shape[] {
  const x = dice.between(88, 112);
  const hole = (grow: number): string[] => [
    circle(x, 168, 32 + grow),
    polygon([x - 12 - grow, 180], [x + 12 + grow, 180], [x + 40 + grow, 300], [x - 40 - grow, 300]),
  ];
  return [fill("mid", hole(12)), fill("bright", hole(0)), fill("deep", figure(x, 300, dice.between(62, 80)))];
}
