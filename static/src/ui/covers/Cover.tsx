import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import "./covers.css";
import { designCover, type Subject } from "./design";
import { HEIGHT, WIDTH } from "./shapes";

function draw(film: Subject): JSX.Element {
  const { palette, shapes, mirrored, titleBelow, centred, lettering, series, title, titleSize } = designCover(film);
  const flip = `matrix(${mirrored ? -1 : 1} 0 0 ${titleBelow ? -1 : 1} ${mirrored ? WIDTH : 0} ${titleBelow ? HEIGHT : 0})`;
  return (
    <div class="cover" aria-hidden="true" style={{ background: palette.ground, color: palette.ink }}>
      <svg viewBox={`0 0 ${WIDTH} ${HEIGHT}`} preserveAspectRatio="none">
        <g transform={flip}>
          {shapes.map(({ path, colour, opacity, line }) => (
            <path
              d={path}
              opacity={opacity}
              fill={line ? "none" : palette[colour]}
              stroke={line ? palette[colour] : undefined}
              stroke-width={line}
            />
          ))}
        </g>
      </svg>
      <div
        class={`cover-title ${lettering} ${titleBelow ? "below" : ""} ${centred ? "centred" : ""}`}
        style={{ fontSize: `${titleSize}cqw` }}
        data-series={series || undefined}
        data-year={film.year}
      >
        <span data-title={title} />
      </div>
    </div>
  );
}

/** Decoration: the title is always beside it as text, so here it is drawn by CSS and never found or copied twice. */
export function Cover({ film }: { film: Subject }): JSX.Element {
  return useMemo(() => draw(film), [film.title, film.year, film.genres.join()]);
}
