"""Compares two sets of rules: their options, and a game that tells them apart."""
