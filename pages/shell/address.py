"""Every state is a link: a control's key is its name in the address."""

from typing import Any


def linked(key: str) -> dict[str, Any]:
    """Arguments that tie a widget to the address. A value that does not fit is ignored."""
    return {"key": key, "bind": "query-params"}
