"""Calls from microarray and RNA-seq profiles."""
