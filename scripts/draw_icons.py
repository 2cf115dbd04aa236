"""Renders static/public/icon.svg as the PNG icons that phones ask for: `python -m scripts.draw_icons`."""

from pathlib import Path

from scripts.chromium import chromium

PUBLIC = Path(__file__).resolve().parent.parent / "static" / "public"


def main() -> None:
    # Square, since a phone cuts the corners to its own shape.
    drawing = (PUBLIC / "icon.svg").read_text(encoding="utf-8").replace(' rx="96"', "")
    with chromium() as browser:
        for size in (180, 192, 512):
            page = browser.new_page(viewport={"width": size, "height": size})
            page.set_content(f"<body style='margin: 0; display: grid'>{drawing}")
            page.screenshot(path=PUBLIC / f"icon-{size}.png")


if __name__ == "__main__":
    main()
