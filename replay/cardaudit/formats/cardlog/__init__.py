"""The binary log: checksummed zstd chunks of tape. docs/cardlog.md is the specification."""
