"""Samples and options to a fit, and a fit to clusters, with the notices they deserve."""
