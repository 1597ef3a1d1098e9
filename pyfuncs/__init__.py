"""Hierarchical clustering and OPTICS for tables."""
