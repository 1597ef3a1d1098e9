"""Clusters to sheets of tables, text and figures, and those to files."""
