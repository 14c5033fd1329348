"""What holds for every step of generated scenes, under every ruleset, with a map and without."""

import json
from functools import cache
from typing import get_args

import pytest
from msgspec.structs import replace

from unseen import Game
from unseen.conformance.scenes import scene_data
from unseen.engine.play import play
from unseen.model.step import Verb
from unseen.report.data import ruling_data
from unseen.report.narration import lines, narrate, summary
from unseen.rulesets import NAMES

SEEDS, STEPS = range(12), 16


@cache
def played(rules, mapped):
    games = [Game.build(scene_data(seed, rules, mapped, STEPS, dice=False), seed=seed) for seed in SEEDS]
    for game in games:
        game.run()
    return games


@pytest.fixture(params=[(rules, mapped) for rules in NAMES for mapped in (False, True)], ids=str)
def games(request):
    return played(*request.param)


@pytest.fixture
def rulings(games):
    return [(game.rules, ruling) for game in games for ruling in game.rulings]


def knowledge(state):
    names = state.world.tokens
    return {(observer, subject): state.memory(observer, subject) for observer in names for subject in names}


def changes(ruling):
    before, after = ruling.before, knowledge(ruling.after)
    return {
        pair: memory.awareness for pair, memory in after.items() if memory.awareness != before.memory(*pair).awareness
    }


def test_the_scripts_use_every_verb_and_are_mostly_legal():
    rulings = [ruling for mapped in (False, True) for game in played("pf1-house", mapped) for ruling in game.rulings]
    assert {ruling.step.do for ruling in rulings} == set(get_args(Verb))
    assert 0 < sum(bool(ruling.refused) for ruling in rulings) < len(rulings) / 5


def test_a_refused_step_changes_nothing_and_no_step_changes_an_earlier_state(games):
    for game in games:
        fresh = Game(game.scene, seed=game.seed)
        for ruling in game.rulings:
            assert (knowledge(ruling.before), ruling.before.faces) == (knowledge(fresh.state), fresh.state.faces)
            assert ruling.before.world.tokens == fresh.state.world.tokens
            assert not ruling.refused or (ruling.after == ruling.before and not ruling.events)
            fresh.play(ruling.step)


def test_only_the_gms_word_makes_a_foe_forget(rulings):
    for _, ruling in rulings:
        if "unaware" in changes(ruling).values():
            assert "unaware" in [entry.awareness for entry in ruling.step.between]


def test_the_same_seed_plays_alike(games):
    for game in games:
        again = Game(game.scene, seed=game.seed).run()
        assert [ruling.events for ruling in again] == [ruling.events for ruling in game.rulings]


def test_a_rulings_dice_replay_it_under_any_seed(rulings):
    for rules, ruling in rulings:
        again = play(rules, replace(ruling.before, seed=-1), replace(ruling.step, dice=dict(ruling.dice)))
        assert (again.findings, again.unused) == (ruling.findings, {})
        assert knowledge(again.after) == knowledge(ruling.after)


def test_undo_restores_and_does_not_fish_for_dice(games):
    for game in (Game(game.scene, seed=game.seed) for game in games[:4]):
        for step in game.scene.script:
            before, first = game.state, game.play(step)
            assert game.undo() is first
            assert game.state is before
            assert game.play(step).events == first.events


def test_each_sum_adds_up(rulings):
    for _, ruling in rulings:
        for check in ruling.checks:
            for part in (check.subject, check.observer):
                added = (part.face or 0) + part.side.base + sum(modifier.value for modifier in part.side.modifiers)
                # Spot has a least DC.
                assert part.total == added or (check.observer.side.skill == "Spot" and part.total > added)
                assert part.face in (None, *range(1, 21))


def test_every_change_of_awareness_is_told_with_a_reason(rulings):
    for _, ruling in rulings:
        told = {(finding.observer, finding.subject): finding.now for finding in ruling.findings}
        assert changes(ruling).items() <= told.items()
        assert all(finding.reason for finding in ruling.findings if finding.now != finding.was)


def test_every_rule_cited_is_in_the_book(rulings):
    for rules, ruling in rulings:
        cited = {rule for line in lines(rules, ruling) for rule in line.rules}
        cited |= {finding.reason.rule for finding in ruling.findings if finding.reason}
        assert cited <= set(rules.book.rules)


def test_whoever_is_seen_can_be_seen_and_whoever_is_hidden_is_hiding(games):
    for game in games:
        if not any(entry.awareness for step in game.scene.script for entry in step.between):
            for observer, subject in game.state.world.pairs():
                sees, knows = game.view(observer, subject).sees, game.awareness(observer, subject)
                assert (knows == "seen") == sees or (sees and observer in game.hidden_from(subject))


def test_every_ruling_can_be_told_and_written_as_json(rulings):
    for rules, ruling in rulings:
        data = json.loads(json.dumps(ruling_data(rules, ruling)))
        assert narrate(rules, ruling)[0] == narrate(rules, ruling, everything=True)[0] == data["step"]
        assert all(summary(ruling.after))
