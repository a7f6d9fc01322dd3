"""The selected case: who, the answer, and each assay's evidence."""
