"""The parts of each page, named after the page that shows them."""
