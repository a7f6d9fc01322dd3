"""Calls qPCR plates and NanoString lanes."""

from mbdesk.calling.panel.caller import PanelCaller

__all__ = ["PanelCaller"]
