"""Files and ranges to typed tables that remember where each cell came from."""
