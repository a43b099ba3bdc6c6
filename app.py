"""Early Stopping Lab. Start it with `make run`."""

from pages.shell.router import navigate

navigate()
