"""The options window with its live preview."""
