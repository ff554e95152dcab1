"""One line of handwriting as text. It knows which characters to expect, and never the answer."""

import re
from collections import defaultdict
from collections.abc import Iterable
from operator import itemgetter
from typing import NamedTuple

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from PIL import Image, ImageOps

from exgen.errors import InputError
from exgen.paper.model import REMEDY, ModelFiles

_HEIGHT, _WIDEST = 48, 1600
_LOOKS = ((0.15, 0.85), (0.3, 1.2), (0.06, 1.0))
"""The margin, as a share of the writing's height, and how far it is stretched sideways."""
_SURE = 0.9
"""A first look with so much needs no others."""
_UNLIKELY, _BEAM = 1e-4, 8
_LOOK_ALIKES = {
    "0": "OoDQ〇",
    "1": "lIi|!()\\丨丿",
    "2": "Zza∂又ス",
    "3": "",
    "4": "Hy工",
    "5": "Ss",
    "6": "bG",
    "7": "T>フ",
    "8": "B&",
    "9": "qg",
    ".": ",，、·．。'",
    "-": "−—–一_~",
    "/": "",
    "√": "✓",
    "%": "",
    "=": "",
}
_LETTERS = "ACEFHJKMNPRTUVWXY"
"""Those that a list may hold. The rest are too like digits, unless its answer has them."""
_BEFORE_A_ROW = "PX"
"""The only ones in a list of rows' numbers, so that an H there is read as a 4."""
_NO_FRACTION = re.compile(r"(?<![^-.=√ ])/|/(?![^-. ])|/(?=\d*\.\d)|(?<=\.\d)/|(?<=\.\d\d)/")


class Alphabet(NamedTuple):
    """What a box may hold, besides digits and signs."""

    letters: str = ""
    is_number: bool = True
    decimal_sign: str = "."
    has_groups: bool = False
    """Whether slashes divide its list. In any other list, one is a leaning 1."""
    may_hold_names: bool = False
    """Rows' names could be misread as their numbers, so a person confirms each reading."""


class Candidate(NamedTuple):
    text: str
    chance: float
    """Against all of the model's characters, so a word in a box for a number has little."""


class Recogniser:
    def __init__(self, model: ModelFiles) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = 1, 4
        try:
            self._session = onnxruntime.InferenceSession(
                model.network, options, ["CPUExecutionProvider"]
            )
            self._input = self._session.get_inputs()[0].name
            outputs = self._run(Image.new("L", (_HEIGHT, _HEIGHT))).shape[1:]
        except Exception:  # onnxruntime's errors have no base of their own
            outputs = ()
        if outputs != (len(model.classes),):
            raise InputError("is damaged, or not the expected model", REMEDY, model.network)
        self._classes = {character: n for n, character in enumerate(model.classes)}

    def read(self, writing: Image.Image, alphabet: Alphabet) -> Candidate | None:
        """`writing` is dark on white, and cut close."""
        chances: dict[str, float] = defaultdict(float)
        for looks, (margin, stretch) in enumerate(_LOOKS, 1):
            border = writing.height // 4, round(margin * writing.height)
            line = ImageOps.expand(writing, border, 255)
            width = min(
                max(8 * round(line.width * _HEIGHT / line.height * stretch / 8), 32), _WIDEST
            )
            frames = self._run(line.resize((width, _HEIGHT), Image.Resampling.BILINEAR))
            for text, chance in _decode(*self._folded(frames, alphabet)):
                chances[_tidied(text, alphabet)] += chance
            if max(chances.values(), default=0) > _SURE * looks:
                break
        text = max(filter(None, chances), key=chances.__getitem__, default="")
        return Candidate(text, chances[text] / looks) if text else None

    def _run(self, line: Image.Image) -> NDArray[np.float32]:
        levels = np.asarray(line, np.float32) / 127.5 - 1
        frames: NDArray[np.float32]
        [[frames]] = self._session.run(None, {self._input: np.tile(levels, (1, 3, 1, 1))})
        return frames

    def _folded(
        self, frames: NDArray[np.float32], alphabet: Alphabet
    ) -> tuple[list[str], NDArray[np.float32]]:
        """Each frame's chances for the alphabet alone, with look-alikes taken together."""
        groups = {"": ["", " "]} if alphabet.is_number else {"": [""], " ": [" "]}
        usual = _LETTERS if alphabet.letters or alphabet.may_hold_names else _BEFORE_A_ROW
        letters = {c.lower(): c for c in usual * (not alphabet.is_number) + alphabet.letters}
        groups |= {c: list({c.lower(), c.upper()}) for c in letters.values()}
        taken = {character for group in groups.values() for character in group}
        groups |= {c: [c, *set(alike) - taken] for c, alike in _LOOK_ALIKES.items()}
        columns = ([self._classes[c] for c in own if c in self._classes] for own in groups.values())
        return list(groups), np.stack([frames[:, own].sum(1) for own in columns], 1)


def _decode(symbols: list[str], frames: NDArray[np.float32]) -> Iterable[tuple[str, float]]:
    """A beam search. A symbol that goes on for several frames is one character."""
    beam: dict[tuple[str, str], float] = {("", ""): 1}
    for frame in frames.tolist():
        seen = [pair for pair in zip(symbols, frame, strict=True) if pair[1] > _UNLIKELY]
        longer: dict[tuple[str, str], float] = defaultdict(float)
        for (text, last), chance in beam.items():
            for symbol, likelihood in seen:
                longer[text + symbol * (symbol != last), symbol] += chance * likelihood
        beam = dict(sorted(longer.items(), key=itemgetter(1), reverse=True)[:_BEAM])
    return ((text, chance) for (text, _), chance in beam.items())


def _tidied(text: str, alphabet: Alphabet) -> str:
    """By hand, a point is much like a comma, and a leaning one like a fraction's slash."""
    if alphabet.has_groups:
        groups = (", ".join(group.replace(".", " ").split()) for group in text.split("/"))
        return " / ".join(groups)
    if not alphabet.is_number:
        items = text.replace("/", "1").replace(".", " ").split()
        return ", ".join(items) if "." in text or text[-1:].isdigit() else " ".join(items)
    return _NO_FRACTION.sub("1", text).replace(".", alphabet.decimal_sign)
