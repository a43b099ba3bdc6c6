"""What a visitor takes away: the trials as CSV, and a command or a script for their table."""
