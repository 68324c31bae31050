"""Files opened for a question against the size of the repository, as SVG."""

import math
from html import escape
from typing import NamedTuple

WIDTH, HEIGHT = 720, 420
LEFT, RIGHT, TOP, BOTTOM = 70, 690, 60, 360
GREP_COLOUR, GRAPH_COLOUR = "#c2410c", "#1d4ed8"
SMALLEST_REPOSITORY = 50


class Point(NamedTuple):
    name: str
    files: int
    grep: float
    graph: float


def plot(points: list[Point]) -> str:
    """Both axes are logarithmic; the vertical one in 1 + n, so that it can show 0."""
    widest = 2 * max(point.files for point in points)
    highest = 2 * max(point.grep for point in points)

    def x(files: float) -> int:
        return round(LEFT + (RIGHT - LEFT) * math.log(files / SMALLEST_REPOSITORY, widest / SMALLEST_REPOSITORY))

    def y(opened: float) -> int:
        return round(BOTTOM - (BOTTOM - TOP) * math.log1p(opened) / math.log1p(highest))

    parts = [f'<rect width="{WIDTH}" height="{HEIGHT}" fill="white"/>']
    for tick in (0, *(10**power for power in range(int(math.log10(highest)) + 1))):
        parts += [line(LEFT, y(tick), RIGHT, y(tick)), text(LEFT - 8, y(tick) + 4, f"{tick:,}", "end")]
    for tick in (10**power for power in range(2, int(math.log10(widest)) + 1)):
        parts += [line(x(tick), TOP, x(tick), BOTTOM), text(x(tick), BOTTOM + 22, f"{tick:,}", "middle")]
    for point in points:
        parts += [circle(x(point.files), y(point.grep)), square(x(point.files), y(point.graph))]
        # A noisy repository lies just above its quiet twin, so their labels go to opposite sides.
        label_y = y(point.grep) + (-10 if point.name.endswith("noise") else 20)
        parts.append(text(x(point.files), label_y, point.name, "middle"))
    parts += [
        text(LEFT, 24, "Files opened for one “who calls X” question (mean of the eight most-called methods)"),
        circle(LEFT + 5, 42) + text(LEFT + 16, 46, "grep: every file that matches"),
        square(LEFT + 235, 42) + text(LEFT + 246, 46, "graph: files with a hit that it leaves unresolved"),
        text((LEFT + RIGHT) // 2, HEIGHT - 14, "Java files in the repository", "middle"),
    ]
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" font-family="sans-serif"'
    return "\n".join([f'{opening} width="{WIDTH}" font-size="13">', *parts, "</svg>\n"])


def line(x1: int, y1: int, x2: int, y2: int) -> str:
    return f'<line x1="{x1}" y1="{y1}" x2="{x2}" y2="{y2}" stroke="#ddd"/>'


def text(x: int, y: int, content: str, anchor: str = "start") -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{escape(content)}</text>'


def circle(x: int, y: int) -> str:
    return f'<circle cx="{x}" cy="{y}" r="5" fill="{GREP_COLOUR}"/>'


def square(x: int, y: int) -> str:
    return f'<rect x="{x - 5}" y="{y - 5}" width="10" height="10" fill="{GRAPH_COLOUR}"/>'
