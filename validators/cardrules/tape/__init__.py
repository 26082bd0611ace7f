"""The tape: a deal as bytes, which is what a referee replays and what a `.cardlog` stores."""
