"""The examples that `cardaudit explain` gives."""
