"""The words of a variant's sheet, which a student may repeat beside an answer."""

from functools import lru_cache

from exgen.reading import PERCENT, Vocabulary
from exgen.reading.glossary import words_in_english
from exgen.spec import Part
from exgen.variants.questions import question_text
from exgen.variants.variant import Variant
from exgen.variants.wording import headings, words_in


@lru_cache(maxsize=64)  # a student writes units in every box
def vocabulary(variant: Variant) -> Vocabulary:
    """It means writing the sheet, so ask only when an answer cannot be read without it."""
    sheet = question_text(variant)
    asked = [text for p in sheet.parts for text in (p.prompt, *p.grid.columns, *p.grid.rows)]
    printed = "\n".join(map(words_in, (sheet.title, *sheet.body, *asked)))
    return Vocabulary.of(words_in_english(printed, variant.language).english)


class OnSheet:
    """A part as it was printed, for its answer type to read by."""

    def __init__(self, variant: Variant, part: Part) -> None:
        self.data, self.settings, self.language = variant.data, variant.settings, variant.language
        self._variant, self._part = variant, part

    @property
    def vocabulary(self) -> Vocabulary:
        return vocabulary(self._variant)

    @property
    def is_headed_in_percent(self) -> bool:
        axes = headings(self._variant, self._part.step)
        return any(PERCENT.search(words_in(labels)) for labels in axes)
