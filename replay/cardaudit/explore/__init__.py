"""Plays a game out through its referee, in search of faults in the rules themselves."""
