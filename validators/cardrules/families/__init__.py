"""One referee for each family of games."""
