"""Works out which rules a log was played by."""
