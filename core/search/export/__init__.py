"""Downloads: the trials as CSV, and the recommended search as a script for one's own table."""
