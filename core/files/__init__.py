"""Files as people save them, to text and to typed columns. Logs and tables share this."""
