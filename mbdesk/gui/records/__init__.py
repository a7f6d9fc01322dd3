"""The dialogs for a case's details, its report and the care of the records."""
