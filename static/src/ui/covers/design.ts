/** A poster for any film: the genre chooses the picture and the inks, the year the lettering, the title the rest. */

import * as land from "./landscapes";
import { type Mood, MOODS, type Palette } from "./palettes";
import * as pattern from "./patterns";
import * as place from "./places";
import { diceFor, type Motif, type Shape } from "./shapes";

export interface Subject {
  title: string;
  year: number | null;
  genres: string[];
}

export interface Design {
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
    pattern.ribbons,
  ],
};

/** The genres that say most about a film's look come first. */
// prettier-ignore
const STYLES: [genres: string[], moods: Mood[], motifs: Motif[]][] = [
  [["Film-Noir"], ["silver", "night"], [place.streetlamp, pattern.blinds, place.doorway, place.stairs]],
  [["Western"], ["earth", "bold"], [land.desert, land.desert, land.mountains]],
  [["Documentary", "News"], ["quiet", "bold"], [pattern.halftone, pattern.eye, pattern.rhythm, pattern.tiles]],
  [["Animation"], ["playful"], [land.balloons, pattern.tiles, land.hills, land.sea, pattern.burst, land.forest]],
  [["Horror"], ["dread"], [pattern.drips, land.forest, pattern.eye, place.doorway, place.keyhole]],
  [["Sci-Fi"], ["cosmic"], [land.planet, land.eclipse, land.grid, pattern.halftone]],
  [["War"], ["earth", "night"], [place.searchlights, land.mountains, land.sea, land.forest]],
  [["Musical", "Music"], ["playful", "tender"], [pattern.rhythm, pattern.fan, place.searchlights]],
  [["Children", "Family"], ["playful"], [land.balloons, pattern.tiles, land.flowers, land.hills]],
  [["Fantasy"], ["cosmic", "earth", "night"], [place.castle, land.forest, land.mountains, place.arcade]],
  [["Crime"], ["night", "night", "bold"], [place.skyline, place.streetlamp, pattern.blinds, pattern.target, place.doorway]],
  [["Mystery"], ["night"], [place.keyhole, pattern.vortex, pattern.eye, place.stairs]],
  [["Action"], ["bold", "bold", "night"], [pattern.slashes, pattern.burst, pattern.target, land.road, place.skyline]],
  [["Romance"], ["tender"], [pattern.pair, land.flowers, land.sea, land.hills, place.windowpane]],
  [["Thriller"], ["night", "dread"], [pattern.vortex, place.stairs, pattern.blinds, pattern.eye, land.road]],
  [["Adventure"], ["earth", "bold"], [land.mountains, land.sea, land.forest, land.road]],
  [["Comedy"], ["playful"], [pattern.tiles, pattern.ribbons, pattern.fan, pattern.rhythm, pattern.burst, land.balloons, place.skyline]],
];

const PATTERNS = new Set<Motif>(Object.values(pattern));

/** The width of an average letter in each lettering, in ems. */
const LETTER_WIDTHS = { engraved: 0.78, italic: 0.5, plump: 0.6, block: 0.72, spaced: 0.84, grotesque: 0.58 };

type Lettering = keyof typeof LETTER_WIDTHS;

function letteringsOf(year: number | null): Lettering[] {
  if (year === null || year < 1960) return ["engraved", "italic"];
  if (year < 1980) return ["plump", "block", "italic"];
  if (year < 2000) return ["block", "plump", "engraved", "italic", "grotesque"];
  return ["spaced", "grotesque", "italic", "plump"];
}

/** The largest size at which the longest word fits across, and all the lines fit above the picture. */
function fit(title: string, letterWidth: number): number {
  const longestWord = Math.max(...title.split(/[\s-]/).map((word) => word.length));
  const byArea = Math.sqrt(1900 / (title.length * letterWidth));
  return Math.max(5, Math.min(18, 76 / (longestWord * letterWidth), byArea));
}

export function designCover({ title, year, genres }: Subject): Design {
  const dice = diceFor(`${title} ${year}`);
  const fitting = STYLES.filter(([names]) => names.some((name) => genres.includes(name)));
  const [first = DRAMA, second = genres.includes("Drama") ? DRAMA : first] = fitting.map(([, moods, motifs]) => ({
    moods,
    motifs,
  }));
  const motif = dice.pick(dice.pick([first, first, second]).motifs);
  const blackAndWhite = year !== null && year < dice.between(1925, 1965);
  const lettering = dice.pick(letteringsOf(year));
  return {
    palette: dice.pick(MOODS[blackAndWhite ? "silver" : dice.pick(first.moods)]),
    shapes: motif(dice),
    mirrored: dice.pick([true, false]),
    titleBelow: motif === pattern.drips || (PATTERNS.has(motif) && dice.pick([true, false])),
    centred: lettering === "engraved" || lettering === "spaced" || dice.pick([true, false]),
    lettering,
    titleSize: fit(title, LETTER_WIDTHS[lettering]),
  };
}
