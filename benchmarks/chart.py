"""Each figure's distance from its target, as an SVG."""

import math
from html import escape

_WIDTH, _ROW, _TOP = 900, 24, 64
_TARGET_X, _PER_DOUBLING, _DOUBLINGS = 560, 50, 3
_INK, _FAINT, _GRID, _MET, _MISSED = "#1f2328", "#59636e", "#e4e8ec", "#2f6fba", "#cf4a0c"


def _text(x, y, text, anchor="start", colour=_INK, weight="normal"):
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}" fill="{colour}" font-weight="{weight}">{escape(text)}</text>'


def _axis(bottom):
    for step in range(-_DOUBLINGS, _DOUBLINGS + 1):
        x = _TARGET_X + step * _PER_DOUBLING
        label = "target" if step == 0 else f"{2 ** abs(step)}×{'+' * (abs(step) == _DOUBLINGS)}"
        yield f'<path d="M{x} {_TOP - 4}V{bottom}" stroke="{_GRID if step else _INK}"/>'
        yield _text(x, _TOP - 10, label, "middle", _FAINT)
    yield _text(_TARGET_X - 30, 28, "← missed by", "end", _MISSED, "bold")
    yield _text(_TARGET_X + 30, 28, "met by →", "start", _MET, "bold")


def _bar(figure, y):
    doublings = min(abs(math.log2(figure.margin)), _DOUBLINGS)
    length = max(round(doublings * _PER_DOUBLING), 2)
    x, colour = (_TARGET_X, _MET) if figure.met else (_TARGET_X - length, _MISSED)
    yield _text(16, y + 16, figure.work.replace("`", ""))
    yield f'<rect x="{x}" y="{y + 5}" width="{length}" height="14" fill="{colour}"/>'
    yield _text(_WIDTH - 90, y + 16, figure.shown_ratio, "end", _INK if figure.met else _MISSED)
    yield _text(_WIDTH - 16, y + 16, figure.shown_target, "end", _FAINT)


def chart(figures):
    bottom = _TOP + _ROW * len(figures)
    title = f"{sum(figure.met for figure in figures)} of {len(figures)} targets met"
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {bottom + 16}" width="{_WIDTH}" role="img"'
        ' font-family="system-ui, Helvetica, Arial, sans-serif" font-size="13">',
        f"<title>{title}</title>",
        '<rect width="100%" height="100%" fill="#fff"/>',
        _text(16, 28, title, weight="bold"),
        _text(_WIDTH - 90, _TOP - 10, "ratio", "end", _FAINT),
        _text(_WIDTH - 16, _TOP - 10, "target", "end", _FAINT),
        *_axis(bottom),
        *(part for row, figure in enumerate(figures) for part in _bar(figure, _TOP + row * _ROW)),
        "</svg>\n",
    ]
    return "\n".join(parts)
