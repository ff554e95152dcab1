"""Exercise generator and auto-grader for nearest-neighbour learning."""
