"""The cohort view: a batch or a selection of cases on one map."""
