"""Tries the built installers as a laboratory would use them, with the network cut off."""
