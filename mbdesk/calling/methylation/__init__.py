"""Calls a methylation profile."""

from mbdesk.calling.methylation.caller import MethylationCaller

__all__ = ["MethylationCaller"]
