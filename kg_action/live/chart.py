"""Total tokens by class and arm, as SVG: a bar to the median, and a line across the interquartile range."""

from html import escape

from kg_action.errors import printable
from kg_action.live.summary import Json

_COLOURS = {"baseline": "#999999", "init": "#e69f00", "available": "#56b4e9", "forced": "#009e73"}
_WIDTH, _BARS_LEFT, _BARS_WIDTH, _ROW = 760, 100, 460, 20


def draw_chart(summary: Json) -> str:
    groups = [("All questions", summary["overall"]), *summary["classes"].items()]
    largest = max((arm["total_tokens"]["q3"] for _, group in groups for arm in group["arms"].values()), default=0)
    scale = _BARS_WIDTH / max(1, largest)
    shapes = [_text(10, _ROW, "Total tokens per question: median and interquartile range", bold=True)]
    y = _ROW
    for title, group in groups:
        y += _ROW + 10
        shapes.append(_text(10, y, title, bold=True))
        for arm, figures in group["arms"].items():
            y += _ROW
            tokens = figures["total_tokens"]
            start, end = (_BARS_LEFT + tokens[quartile] * scale for quartile in ("q1", "q3"))
            length = tokens["median"] * scale
            shapes += [
                _text(20, y, arm),
                f'<rect x="{_BARS_LEFT}" y="{y - 12}" width="{length:.1f}" height="15" fill="{_COLOURS[arm]}"/>',
                f'<path d="M{start:.1f} {y - 9}v9m0 -4.5H{end:.1f}m0 -4.5v9" stroke="black" fill="none"/>',
                _text(end + 8, y, f"{tokens['median']:,.0f}, {figures['correct_rate']:.0%} right"),
            ]
    size = f'width="{_WIDTH}" height="{y + _ROW}"'
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13">'
    return "\n".join([opening, f'<rect {size} fill="white"/>', *shapes, "</svg>\n"])


def _text(x: float, y: float, text: str, *, bold: bool = False) -> str:
    weight = ' font-weight="bold"' if bold else ""
    return f'<text x="{x:.0f}" y="{y}"{weight}>{escape(printable(text))}</text>'
