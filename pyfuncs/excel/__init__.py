"""All that touches xlwings or builds the add-in."""
