"""The library's own surface."""

import pytest

from tests.duels import duel
from unseen import BadInput


def test_undo_and_redo_walk_the_history_and_a_new_step_drops_what_was_undone():
    game = duel("dnd4e", cover="superior")
    assert game.undo() is game.redo() is None
    hid = game.thief("hide", 20)
    assert (game.undo(), game.knows) == (hid, "seen")
    assert (game.redo(), game.knows) == (hid, "suspects")
    game.undo()
    game.thief("act")
    assert game.redo() is None


@pytest.mark.parametrize(
    "ask",
    [
        lambda game: game.act("theif", "hide"),
        lambda game: game.awareness("sentry", "theif"),
        lambda game: game.view("theif", "sentry"),
        lambda game: game.hidden_from("theif"),
    ],
)
def test_a_wrong_name_is_an_error_with_the_right_spelling(ask):
    game = duel("dnd4e")
    with pytest.raises(BadInput, match='Did you mean "thief"'):
        ask(game)
    assert game.rulings == []
