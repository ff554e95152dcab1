"""Signs that writing was crossed out or written over. The recogniser reads through both."""

import numpy as np

from exgen.paper.ink import BOX_SCALE, Darkness, Mask, spread

_SLOPES = np.linspace(-1.2, 1.2, 33)
_MOST_LOOPS = dict.fromkeys("1357.,-/√=", 0) | dict.fromkeys("02469", 1)
_BLOT, _PLAIN = 0.62, 0.9
_PER_LOOP, _PER_TENFOLD_DOUBT, _OVERWRITTEN = 0.17, 0.06, 0.29
"""Fitted by logistic regression on the tuning digits, in units of a character's ink."""


def is_withdrawn(writing: Darkness, text: str, chance: float) -> bool:
    """`text` is how it was read, and `chance` how sure the recogniser was."""
    breadth = writing.shape[1] / writing.shape[0]
    # One digit may have a straight stroke of its own, though seldom across its middle.
    edge = len(writing) // 4 * (breadth < 1.25 and chance > _PLAIN)
    return (
        _is_struck(writing[edge : len(writing) - edge])
        or (text not in ("1", "-") and breadth > 0.75 and _is_slashed(writing))
        or (len(text) == 1 and text != "1" and _sticks_out(writing > 0.35))
        or _has_two_lines(writing)
        or bool(writing.mean() > _BLOT and breadth > 0.6)
        or _is_overwritten(writing, text.replace(" ", ""), chance)
    )


def _is_overwritten(writing: Darkness, text: str, chance: float) -> bool:
    """Two characters on one spot have more ink and more loops than one, and are read less surely.
    No sign is enough alone. Characters that stand apart are weighed one by one."""
    starts = np.flatnonzero(np.diff((writing > 0.35).any(0).astype(int), prepend=0) > 0)
    pieces = np.split(writing, starts, axis=1)[1:]
    pairs = list(zip(pieces, text, strict=True)) if len(pieces) == len(text) else [(writing, text)]
    ink = max(piece.sum() / max(len(own) - 1, 1) for piece, own in pairs) / len(writing) ** 2
    is_looped = any(
        _loops(piece > 0.6) > sum(_MOST_LOOPS.get(character, 2) for character in own)
        for piece, own in pairs
    )
    doubt = np.log10(max(1 - chance, 1e-4))
    return bool(ink + _PER_LOOP * is_looped + _PER_TENFOLD_DOUBT * doubt > _OVERWRITTEN)


def _sticks_out(ink: Mask) -> bool:
    """Whether a thin stroke does on both sides of a lone digit, too short for `_is_struck`."""
    ink = ink[:, ink.any(0)]
    sides = (np.flatnonzero(side.any(1)) / len(ink) for side in (ink[:, :3], ink[:, -3:]))
    return all(rows[0] > 0.15 and rows[-1] < 0.85 and len(rows) < 0.3 * len(ink) for rows in sides)


def _is_struck(writing: Darkness) -> bool:
    """Whether a straight line runs through it, as in a crossing out or a stacked fraction."""
    ink = writing > 0.35
    height, width = ink.shape
    length = round(max(min(0.8 * width, 1.7 * height), 4.5 * BOX_SCALE))
    if length > width:
        return False
    rise = round(_SLOPES.max() * length) + 1
    thick = np.zeros((height + 2 * rise + 1, width), bool)
    for shift in (-1, 0, 1):
        thick[rise + shift : rise + shift + height] |= ink
    # Every line from a point of ink, until it runs into paper. Most do at the far end.
    starts = np.flatnonzero(ink[:, : width - length + 1])
    rows, columns = np.divmod(np.repeat(starts, len(_SLOPES)), width - length + 1)
    slopes = np.tile(_SLOPES, len(starts))
    for step in (length - 1, length // 2, *range(2, length, 2)):
        goes_on = thick[rows + rise + np.rint(slopes * step).astype(int), columns + step]
        if not goes_on.any():
            return False
        rows, columns, slopes = rows[goes_on], columns[goes_on], slopes[goes_on]
    return True


def _has_two_lines(writing: Darkness) -> bool:
    rows = (writing > 0.35).sum(1)
    above = rows.cumsum() / rows.sum()
    return bool(((rows == 0) & (above > 0.15) & (above < 0.85)).any())


def _is_slashed(writing: Darkness) -> bool:
    """Whether a straight line runs from corner to corner, and sticks out at the top or bottom."""
    rim = len(writing) // 10 + 1
    if min((rows > 0.35).any(0).mean() for rows in (writing[:rim], writing[-rim:])) > 0.35:
        return False
    ink = spread(writing > 0.35, 1)
    ends, along = np.linspace(0.02, 0.08, 3), np.linspace(0, 1, 24)
    x, y, u, v = (grid.reshape(-1, 1) for grid in np.meshgrid(ends, ends, 1 - ends, 1 - ends))
    rows, columns = (
        np.rint((start + (end - start) * along) * (size - 1)).astype(int)
        for start, end, size in ((y, v, ink.shape[0]), (x, u, ink.shape[1]))
    )
    return any(way[rows, columns].all(1).any() for way in (ink, ink[::-1]))


def _loops(ink: Mask) -> int:
    ink = np.pad(ink, 1)
    # A number for each unbroken run of paper, along the rows and down the columns.
    ways = ink.cumsum().reshape(ink.shape), ink.T.cumsum().reshape(ink.T.shape).T
    outside, size = np.zeros_like(ink), 0
    outside[0] = True
    while size < (size := int(outside.sum())):
        for runs in ways:
            outside = ~ink & (np.bincount(runs[outside], minlength=ink.size)[runs] > 0)
    holes = ~ink & ~outside
    across, down = holes[:, 1:] & holes[:, :-1], holes[1:] & holes[:-1]
    # Euler's formula: pieces are pixels, less the joins between them, plus the squares of four.
    return int(holes.sum() - across.sum() - down.sum() + (across[1:] & across[:-1]).sum())
