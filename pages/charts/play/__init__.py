"""The game's charts."""
