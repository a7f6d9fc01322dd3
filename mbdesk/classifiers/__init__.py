"""One module or package for each method, and model packs on disk."""
