"""A method beside the baseline learners of its paper, on the same folds."""
