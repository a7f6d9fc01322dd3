"""Any gene or probe id to the canonical one; value scale; duplicates."""
