"""Which names rows may have."""

from collections.abc import Sequence

from exgen import reading
from exgen.document import text
from exgen.method import Unusable
from exgen.reading.data_tables import is_numeral

LONGEST_NAME = 40
_RENAME = text("Give each row a short name of its own, such as S7.")


def fault_in_names(names: Sequence[str]) -> Unusable | None:
    """Why a student could not answer with them."""
    seen = set()
    for index, name in enumerate(names):
        if is_numeral(name) or reading.read_special(name) or not any(map(str.isalpha, name)):
            cause = f"the name `{name}` could be taken for a row's number, or for another answer"
            return Unusable(cause, "give it a word or a letter, as in `S7`", (index,), said=_RENAME)
        if len(name) > LONGEST_NAME:
            return Unusable(
                f"a name is over {LONGEST_NAME} characters", "shorten it", (index,), said=_RENAME
            )
        if (spelling := "".join(name.casefold().split())) in seen:
            return Unusable(f"two rows are named `{name}`", "rename one", (index,), said=_RENAME)
        seen.add(spelling)
    return None
