"""What fills the pages, in a folder for each."""
