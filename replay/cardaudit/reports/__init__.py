"""Reports: each turns the same verdicts into output for one kind of reader."""
