"""With `form: exact`, the key is an answer that a student can type."""

import pytest
from support import variant_of

from exgen.errors import InputError
from exgen.marking import mark
from exgen.variants import fair_draws


def test_a_logarithm_is_written_with_its_base():
    data = {"documents": ["rain sun", "rain wind", "snow", "sun"], "query": "wind"}
    variant = variant_of({"kind": "text_retrieval", "form": "exact", "data": data, "ask": ["idf"]})
    assert variant.printed_key()["idf.1"] == "ln(2)/ln(10)"
    for answers in (variant.printed_key(), {"idf": "log10(2); log10(2); log10(4); log10(4)"}):
        assert mark(variant, answers).score == 1


FIT = {"rows": [[1], [2], [4], [7], [8]], "targets": [3, 5, 4, 9, 11], "query": [3.5]}


@pytest.mark.parametrize("numbers", [{"data": FIT}, {}])
def test_an_exact_answer_too_long_for_its_box_is_refused(numbers, monkeypatch):
    monkeypatch.setattr(fair_draws, "MAX_DRAWS", 20)
    with pytest.raises(InputError, match="exact answer to `coefficients` is too long"):
        variant_of({"kind": "locally_weighted_regression", "form": "exact", **numbers})
