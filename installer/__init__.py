"""Builds and tries the installers. It runs on Debian or Ubuntu, for all three systems."""
