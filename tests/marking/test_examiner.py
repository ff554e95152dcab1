"""Marks for what students really do: other routes, guesses, and whole answers in one box."""

from support import variant_of

from exgen.marking import mark


def fixed(kind, data, **spec):
    return variant_of({"kind": kind, "data": data, **spec})


def test_a_slip_is_followed_through_a_cell_that_it_barely_changes():
    data = {"centres": [[0], [5]], "weights": [1, 100], "query": [0]}
    ask = ["squared_distances", "activations", "output"]
    # exp(-26/8) = 0.0388 passes for exp(-25/8) = 0.0439, but 100 times it does not.
    answers = {"squared_distances": "0; 26", "activations": "1; 0.04", "output": "4.88"}
    marks = mark(fixed("rbf_network", data, ask=ask), answers)
    assert marks.parts["output"].verdict == "follow_through"
