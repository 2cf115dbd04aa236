/** A poster for any film: the title or else the genre chooses the picture, the genre the inks, the year the lettering. */

import * as land from "./landscapes";
import { type Billing, billing, fit, type Lettering, letteringsOf } from "./lettering";
import { type Mood, MOODS, type Palette } from "./palettes";
import * as pattern from "./patterns";
import * as place from "./places";
import { diceFor, type Motif, type Shape } from "./shapes";
import * as thing from "./things";

export interface Subject {
  title: string;
  year: number | null;
  genres: string[];
}

export interface Design extends Billing {
  palette: Palette;
  shapes: Shape[];
  mirrored: boolean;
  titleBelow: boolean;
  centred: boolean;
  lettering: Lettering;
  /** In hundredths of the cover's width. */
  titleSize: number;
}

interface Style {
  moods: Mood[];
  motifs: Motif[];
}

const DRAMA: Style = {
  moods: ["quiet", "quiet", "earth", "tender"],
  motifs: [
    land.sea,
    land.hills,
    land.road,
    place.stairs,
    place.arcade,
    place.windowpane,
    place.doorway,
    thing.house,
    thing.crowd,
    thing.umbrella,
    thing.waves,
  ],
};

/** The genres that say most about a film's look come first. */
// prettier-ignore
const STYLES: [genres: string[], moods: Mood[], motifs: Motif[]][] = [
  [["Film-Noir"], ["silver", "night"], [place.streetlamp, pattern.blinds, place.doorway, place.stairs]],
  [["Western"], ["earth", "bold"], [land.desert, land.desert, land.mountains]],
  [["Documentary", "News"], ["quiet", "bold"], [pattern.halftone, pattern.eye, pattern.rhythm, pattern.tiles]],
  [["Animation"], ["playful"], [land.balloons, pattern.tiles, land.hills, land.sea, pattern.burst, land.forest]],
  [["Horror"], ["dread"], [pattern.drips, land.forest, pattern.eye, place.doorway, place.keyhole, thing.house, thing.moon]],
  [["Sci-Fi"], ["cosmic"], [land.planet, land.eclipse, land.grid, pattern.halftone]],
  [["War"], ["earth", "night", "silver"], [place.searchlights, thing.wire, land.forest, land.mountains, thing.crowd]],
  [["Musical", "Music"], ["playful", "tender"], [pattern.rhythm, pattern.fan, thing.stage, thing.stage]],
  [["Children", "Family"], ["playful"], [land.balloons, pattern.tiles, land.flowers, land.hills, thing.moon]],
  [["Fantasy"], ["cosmic", "earth", "night"], [place.castle, land.forest, land.mountains, place.arcade, thing.moon]],
  [["Crime"], ["night", "night", "bold"], [place.skyline, place.streetlamp, pattern.blinds, pattern.target, place.doorway, thing.crowd]],
  [["Mystery"], ["night"], [place.keyhole, pattern.vortex, pattern.eye, place.stairs, thing.clock]],
  [["Action"], ["bold", "bold", "night"], [pattern.slashes, pattern.burst, pattern.target, land.road]],
  [["Romance"], ["tender"], [pattern.pair, land.flowers, land.sea, land.hills, place.windowpane, thing.umbrella, thing.moon]],
  [["Thriller"], ["night", "dread"], [pattern.vortex, place.stairs, pattern.blinds, pattern.eye, land.road]],
  [["Adventure"], ["earth", "bold"], [land.mountains, land.sea, land.forest, land.road, thing.waves]],
  [["Comedy"], ["playful"], [pattern.tiles, pattern.ribbons, pattern.fan, pattern.rhythm, pattern.burst, land.balloons, place.skyline, thing.crowd]],
];

const PATTERNS = new Set<Motif>(Object.values(pattern));

/** Words of a title that ask for their own picture. */
const WORDS: [RegExp, Motif][] = [
  [/\b(time|clock\w*|hours?|minutes|noon|o'clock)\b/i, thing.clock],
  [/\b(rain\w*|umbrellas?|storm)\b/i, thing.umbrella],
  [/\b(moon\w*|midnight|dreams?|sleep\w*)\b/i, thing.moon],
  [/\b(house|home|hotel)\b/i, thing.house],
  [/\b(sea|water\w*|river|fish|jaws|waves?|lake)\b/i, thing.waves],
  [/\b(island|ship|boat|pirates?|titanic|voyage|beach)\b/i, land.sea],
  [/\b(people|suspects|citizen|list|strangers?|club)\b/i, thing.crowd],
  [/\b(show|opera|cabaret|stage)\b/i, thing.stage],
  [/\b(road|drive|driver|highway|speed|mile|ride|rider)\b/i, land.road],
  [/\b(city|new york|manhattan|tokyo|chicago|metropolis|streets?)\b/i, place.skyline],
  [/\b(mountains?|peak|cliff\w*)\b/i, land.mountains],
  [/\b(forest|woods|jungle)\b/i, land.forest],
  [/\b(flowers?|roses?|garden|magnolias?|spring|beauty)\b/i, land.flowers],
  [/\b(castle|kingdom|princess|prince)\b/i, place.castle],
  [/\b(window|apartment|room)\b/i, place.windowpane],
  [/\b(eyes?)\b/i, pattern.eye],
  [/\b(vertigo|mind)\b/i, pattern.vortex],
  [/\b(planet|space|mars|apollo|galaxy)\b/i, land.planet],
];

export function designCover({ title, year, genres }: Subject): Design {
  const dice = diceFor(`${title} ${year}`);
  const fitting = STYLES.filter(([names]) => names.some((name) => genres.includes(name)));
  const [first = DRAMA, second = genres.includes("Drama") ? DRAMA : first] = fitting.map(([, moods, motifs]) => ({
    moods,
    motifs,
  }));
  const byGenre = dice.pick(dice.pick([first, first, second]).motifs);
  const motif = WORDS.find(([words]) => words.test(title))?.[1] ?? byGenre;
  const blackAndWhite = year !== null && year < dice.between(1925, 1965);
  const lettering = dice.pick(letteringsOf(year));
  const billed = billing(title);
  return {
    ...billed,
    palette: dice.pick(MOODS[blackAndWhite ? "silver" : dice.pick(first.moods)]),
    shapes: motif(dice),
    mirrored: dice.pick([true, false]),
    titleBelow: motif === pattern.drips || (PATTERNS.has(motif) && dice.pick([true, false])),
    centred: lettering === "engraved" || lettering === "spaced" || dice.pick([true, false]),
    lettering,
    titleSize: fit(billed, lettering),
  };
}
