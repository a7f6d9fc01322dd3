"""From a profile and a pack to a result: checks, calibration and the decision."""
