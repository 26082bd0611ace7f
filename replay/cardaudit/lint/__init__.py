"""What can be told about logs and rules files without replaying the games."""
