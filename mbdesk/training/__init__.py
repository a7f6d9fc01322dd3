"""Cohorts, pack recipes, cross-validation and metrics."""
