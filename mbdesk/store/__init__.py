"""Cases, runs, reports and the audit trail in SQLite."""
