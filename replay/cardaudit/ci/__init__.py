"""What a project keeps beside its logs: its settings, and the findings that it already knows of."""
