"""Research analysis of a cohort. Nothing here reaches a patient's report."""
