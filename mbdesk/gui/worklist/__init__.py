"""The list of cases: search, filters and sorting."""
