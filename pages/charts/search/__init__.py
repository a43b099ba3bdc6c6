"""The search page's charts."""
