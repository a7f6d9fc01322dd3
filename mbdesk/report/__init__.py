"""PDF, spreadsheet and FHIR output."""
