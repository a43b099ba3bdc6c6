"""Play: the visitor is the stopping rule, alone or with a whole room."""

from pages.sections.play.room import ROOM, in_a_room
from pages.sections.play.solo import solo
from pages.shell.layout import heading
from pages.shell.router import next_page, show_page


def render() -> None:
    status = heading(
        "You be the rule",
        "A network trains on digits with some wrong labels. **Stop** it once you think the blue "
        "validation loss will go no lower. Like any rule, you keep the best epoch that you saw.",
    )
    if ROOM.value:
        in_a_room(status)
    else:
        solo(status)
        next_page()


if __name__ == "__main__":
    show_page(render)
