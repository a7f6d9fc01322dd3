"""The one rule that turns probabilities and checks into called, partial or no call."""

from collections.abc import Sequence

from mbdesk.domain.arrays import Floats
from mbdesk.domain.card import ModelCard
from mbdesk.domain.profile import Profile
from mbdesk.domain.result import Check, Result
from mbdesk.domain.terms import G3_OR_G4, GROUPS, Group, Status, TumourCheck
from mbdesk.domain.text import Reason

NOT_MEDULLOBLASTOMA = Reason(
    "tumour_check_failed",
    "The profile does not look like a medulloblastoma.",
    "Review the histology and the tumour content of the sample. "
    "Consider INI1/BRG1, LIN28A and H3 K27M stains.",
)


def check(name: str, value: str, limit: str, passed: bool, failure: Reason) -> Check:
    return Check(name, value, limit, None if passed else failure)


def choose_group(probabilities: dict[Group, float], threshold: float) -> str | None:
    best = max(probabilities, key=probabilities.__getitem__)
    if probabilities[best] >= threshold:
        return best.value
    if probabilities[Group.G3] + probabilities[Group.G4] >= threshold:
        return G3_OR_G4
    return None


def conclude(
    profile: Profile,
    card: ModelCard,
    probabilities: Floats | None,
    *,
    coverage: float,
    checks: Sequence[Check],
    tumour_check: TumourCheck,
    shh_by_exclusion: bool = False,
) -> Result:
    """`probabilities` are in the order of GROUPS, or None where nothing could be computed."""
    by_group = (
        None if probabilities is None else dict(zip(GROUPS, probabilities.tolist(), strict=True))
    )
    threshold = card.thresholds["call"]
    reasons = [each.failure for each in checks if each.failure]
    if tumour_check is TumourCheck.FAILED:
        reasons.append(NOT_MEDULLOBLASTOMA)
    group = choose_group(by_group, threshold) if by_group and not reasons else None
    if group is None:
        status = Status.NO_CALL
        reasons = reasons or [_uncertain(threshold)]
    elif group == G3_OR_G4 or (group == Group.SHH and shh_by_exclusion):
        status = Status.PARTIAL
    else:
        status = Status.CALLED
    return Result(
        sample=profile.sample,
        assay=profile.assay,
        source=profile.source,
        card=card,
        status=status,
        group=group,
        best=max(by_group, key=by_group.__getitem__) if by_group else None,
        probabilities=by_group,
        coverage=float(coverage),
        tumour_check=tumour_check,
        reasons=tuple(reasons),
        checks=tuple(checks),
        notes=profile.notes,
    )


def _uncertain(threshold: float) -> Reason:
    return Reason(
        "low_probability",
        f"No group reaches the probability of {threshold:.0%} that a call needs.",
        "Test the tumour by a second method.",
    )
