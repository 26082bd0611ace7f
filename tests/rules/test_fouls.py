"""Fouls and their remedies: wrongful passes and hold-ups, misplays and challenges."""

import pytest
from hypothesis import assume, given

import cardrules
import model
from model.table import passing, play
from rules.tables import examples, house_rules, merged, play_out, randoms

every_rows_game = pytest.mark.parametrize("name", ["fan-tan", "five-or-nine", "kartendomino"])


def with_wrongful_passes(rules, random, chance):
    """A deal with some wrongful passes, and their findings."""
    wrongful = []

    def foul(table):
        wrongful.append(bool(table.playable(table.turn)) and random.random() < chance)
        return passing(table.turn) if wrongful[-1] else None

    game = play_out(rules.amend({"wrongful_pass": "fined"}), random, foul=foul)
    return game, [(number, "wrongful-pass") for number, wrong in enumerate(wrongful) if wrong]


@every_rows_game
@examples(40)
@given(random=randoms)
def test_wrongful_passes_cost_what_the_model_says(name, random):
    game, fouls = with_wrongful_passes(house_rules(name, random), random, 0.1)
    for payments in ([], game.table.payments, merged(game.table.payments)):
        findings = game.verdict(events=game.record["events"] + payments, **game.claims()).findings
        assert [(f.event, f.code) for f in findings] == fouls, game.rules.house_rules()
        assert all(finding.settled for finding in findings)


@every_rows_game
@examples(40)
@given(random=randoms)
def test_a_spoilt_fine_is_one_holdup_penalty(name, random):
    game, fouls = with_wrongful_passes(cardrules.ruleset(name), random, 0.05)
    payments = list(game.table.payments)
    fines = [payment for payment in payments if payment["reason"] in ("wrongful-pass", "holdup")]
    assume(fines)
    fine = random.choice(fines)
    payments.remove(fine)
    before = game.record["events"] + payments
    stranger = random.choice([s for s in game.table.seats if s not in (fine["from"], fine["to"])])

    def errors(*instead):
        faults = game.faults(events=[*before, *instead], **game.claims())
        return [fault for fault in faults if fault not in fouls]

    assert [(event, "wrongful-pass") in fouls for event, _ in errors()] == [True]
    assert [code for _, code in errors()] == ["holdup-penalty"]
    assert errors({**fine, "amount": fine["amount"] + 1}) == [(len(before), "holdup-penalty")]
    # Of several like payments to one seat, any may be the one that is too many.
    assert [code for _, code in errors({**fine, "to": stranger})] == ["holdup-penalty"]
    assert [code for _, code in errors(fine, fine)] == ["holdup-penalty"]


@every_rows_game
@examples(40)
@given(random=randoms)
def test_one_seats_view_proves_only_real_wrongful_passes(name, random):
    game, fouls = with_wrongful_passes(house_rules(name, random), random, 0.1)
    events = game.record["events"] + game.table.payments * random.randint(0, 1)
    viewer = random.choice(game.table.seats)
    faults = game.faults(**game.seen_by(viewer, events), **game.claims())
    own = {foul for foul in fouls if events[foul[0]]["seat"] == viewer}
    assert own <= set(faults) <= set(fouls), game.rules.house_rules()


def rowdy_muggins(random):
    """A deal with misplays, challenges and rulings both right and wrong, and their findings."""
    rules = house_rules("muggins", random)
    game = play_out(rules, random)
    table = game.table = model.start(rules.options, game.record)
    events, expected = [], []
    while not table.over and len(events) < 250:
        seat = table.turn
        move = random.choice(table.legal_moves())
        if random.random() < 0.1:
            move = play(seat, move["card"], pile=random.choice(table.seats))
        table.apply(move)
        correct = table.offender is not None
        expected += [(len(events), "wrong-pile")] * correct
        events.append(move)
        if random.random() < (0.6 if correct or table.over else 0.03):
            upheld = correct if random.random() < 0.8 else not correct
            expected += [(len(events), "wrongful-challenge")] * (not correct)
            expected += [(len(events), "wrong-ruling")] * (upheld != correct)
            challenger = random.choice(table.opponents(seat))
            challenge = {"type": "challenge", "seat": challenger, "against": seat, "upheld": upheld}
            table.apply(challenge)
            events += [challenge, *(table.gives if random.random() < 0.5 else [])]
    game.record["events"] = events
    return game, expected


@examples(80)
@given(random=randoms)
def test_misplays_challenges_and_penalties_agree_with_the_model(random):
    game, expected = rowdy_muggins(random)
    assert game.faults(**game.claims()) == expected
    face_down = game.seen_by(None, game.record["events"])
    assert game.faults(**face_down, **game.claims()) == expected


@examples(40)
@given(random=randoms)
def test_a_spoilt_penalty_card_is_one_finding(random):
    game, expected = rowdy_muggins(random)
    events = game.record["events"]
    gives = [number for number, event in enumerate(events) if event["type"] == "give"]
    assume(gives)
    place = random.choice(gives)
    events[place] = {**events[place], "card": game.record["table"][0]}
    faults = game.faults(**game.claims())
    assert [fault for fault in faults if fault not in expected] == [(place, "wrong-penalty-cards")]
    assert set(expected) <= set(faults)
