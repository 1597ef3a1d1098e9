"""Figures fit to print. Importing this package imports Matplotlib."""
