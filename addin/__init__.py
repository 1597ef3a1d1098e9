"""All that runs inside Excel, as text sources."""
