"""Verifies files of any size: piece by piece, in one process or many."""
