"""Plots accuracy on set-aside examples against the number of examples, from the curves that the fits record."""

import json
import math
from pathlib import Path

HERE = Path(__file__).parent
WIDTH, HEIGHT, MARGIN = 560, 320, 48
FEWEST, MOST, LOWEST = 100, 30_000, 0.3


def place(examples: float, accuracy: float) -> tuple[int, int]:
    across, up = math.log(examples / FEWEST, MOST / FEWEST), (accuracy - LOWEST) / (1 - LOWEST)
    return round(MARGIN + across * (WIDTH - 2 * MARGIN)), round(HEIGHT - MARGIN - up * (HEIGHT - 2 * MARGIN))


def text(x: int, y: int, words: str, colour: str = "#555") -> str:
    return f'<text x="{x}" y="{y}" fill="{colour}" text-anchor="middle">{words}</text>'


def main() -> None:
    judge, queries = (json.loads((HERE / f"{name}_curve.json").read_text()) for name in ("judge", "query"))
    curves = {
        ("judge: pairs right", "#1f5fa8"): [(run["examples"], run["all"]["accuracy"]) for run in judge.values()],
        ("query reader: wholly right", "#b4531a"): [(run["examples"], run["wholly right"]) for run in queries],
    }
    parts = [f'<rect width="{WIDTH}" height="{HEIGHT}" fill="white"/>', text(WIDTH // 2, HEIGHT - 8, "examples")]
    for accuracy in (0.4, 0.6, 0.8, 1):
        (left, y), (right, _) = place(FEWEST, accuracy), place(MOST, accuracy)
        parts += [f'<path d="M{left} {y}H{right}" stroke="#ddd"/>', text(left - 18, y + 4, f"{accuracy:.1f}")]
    parts += [text(place(count, 1)[0], HEIGHT - MARGIN + 18, f"{count:,}") for count in (100, 1000, 10_000)]
    for at, ((name, colour), runs) in enumerate(curves.items()):
        points = {place(*run): run[1] for run in sorted(runs)}
        path = "L".join(f"{x} {y}" for x, y in points)
        parts += [f'<path d="M{path}" stroke="{colour}" fill="none"/>', text(180 + 200 * at, 20, name, colour)]
        for (x, y), accuracy in points.items():
            parts += [f'<circle cx="{x}" cy="{y}" r="3" fill="{colour}"/>', text(x, y - 8, f"{accuracy:.2f}", colour)]
    frame = f'xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" font-family="sans-serif" font-size="12"'
    (HERE / "curves.svg").write_text("\n".join([f"<svg {frame}>", *parts, "</svg>\n"]))


if __name__ == "__main__":
    main()
