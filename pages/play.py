"""Play: the visitor is the stopping rule, alone or with a whole room."""

from core.game.wording import THE_SCORE
from pages.sections.play.lobby import ROOM
from pages.sections.play.room import in_a_room
from pages.sections.play.solo import solo
from pages.shell.browser import browser_token
from pages.shell.layout import heading
from pages.shell.router import next_page, show_page


def render() -> None:
    status, player = heading("You be the rule", THE_SCORE), browser_token()
    if ROOM.value:
        in_a_room(player, status)
    else:
        solo(player, status)
        next_page()


if __name__ == "__main__":
    show_page(render)
