"""The import wizard: from files to stored cases."""
