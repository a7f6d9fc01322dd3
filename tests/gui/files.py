"""The synthetic examples' values, written as a laboratory's files."""

from functools import cache

from mbdesk.workflows.classify import classify_examples


@cache
def _profiles():
    return {each.profile.sample: each.profile for each in classify_examples()}


def example(name):
    profile = _profiles()[f"Example {name}"]
    return dict(zip(profile.index, profile.values.tolist(), strict=True))


def table_text(**samples):
    lines = [["ID", *samples]]
    for feature in next(iter(samples.values())):
        lines.append([feature, *(f"{values[feature]:.4f}" for values in samples.values())])
    return "\n".join(map("\t".join, lines)) + "\n"


def plate_text(cqs):
    """Duplicate wells in rows A and B, with no names. Also gives each column's gene."""
    wells = [f"{row}{at},,,{cq:.2f}" for row in "AB" for at, cq in enumerate(cqs.values(), 1)]
    return "\n".join(["Well,Sample,Target,Cq", *wells]), list(cqs)
