"""The Models page: the packs, and verifying and training them."""
