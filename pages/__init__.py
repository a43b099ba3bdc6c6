"""One short script per page. `sections` fills them, `charts` draws, and `shell` holds them."""
