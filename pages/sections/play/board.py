"""A round's table, alone or in a room."""

from core.game import wording as say
from core.game.standings import PLAYER, Contestant, Standing, Tally

from ...shell.layout import show_table


def show_standings(
    standings: dict[Contestant, Standing],
    player: str,
    tallies: dict[Contestant, Tally] | None = None,
) -> None:
    rows = []
    for who, standing in standings.items():
        row = {
            "Who": say.contestant_name(who, player),
            "Test accuracy": f"{standing.accuracy:.1%}",
            "Epochs": f"{standing.epochs:.0f}",
        }
        if tallies:
            row["Your tally"] = say.score_line(who, tallies[who])
        rows.append(
            {name: f"**{cell}**" if who == PLAYER and cell else cell for name, cell in row.items()}
        )
    show_table(rows, "Test accuracy and epochs trained, for the players and for each rule.")
