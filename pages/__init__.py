"""One short script per page. `sections` fills them, `charts` draws, and `shell` holds them."""

import os

# Arrow reads this when it is imported. Its own pool would hold on to freed memory.
os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
