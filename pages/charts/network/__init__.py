"""The Learn page's charts."""
