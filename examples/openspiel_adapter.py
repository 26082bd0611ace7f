"""OpenSpiel's crazy_eights behind the engine protocol. It only translates, and knows no rule.

pip install open-spiel
cardaudit fuzz --rules corpus/house-rules/openspiel.toml -- python examples/openspiel_adapter.py
"""

import json
import sys
from typing import Any

import pyspiel

Json = dict[str, Any]

CARDS = [rank + suit for rank in "23456789TJQKA" for suit in "CDHS"]  # by action number
DRAW = FIRST_DEALER = 52
PASS = 53
NAME_SUIT = 54


class OpenSpiel:
    def __call__(self, request: Json) -> Json:
        answer = {"hello": self.hello, "deal": self.deal, "event": self.event, "state": self.state}
        return answer.get(request["request"], lambda _: {})(request)

    def hello(self, request: Json) -> Json:
        options = request["options"]
        if request["rules"] != "crazy-eights" or options.get("scoring") != "minus-own-hand":
            return {"error": "use corpus/house-rules/openspiel.toml, or a file that extends it"}
        self.parameters = {
            "max_draw_cards": options["draw_limit"],
            "max_turns": options["card_limit"],
            "use_special_cards": "skip" in options,
            "reshuffle": "reshuffle" in options,
        }
        return {"protocol": 1, "name": f"OpenSpiel {pyspiel.__version__}"}

    def deal(self, request: Json) -> Json:
        """OpenSpiel leaves each card to chance, so the deal is a series of chance outcomes."""
        hands, dealer = request["hands"], request["dealer"]
        game = pyspiel.load_game("crazy_eights", self.parameters | {"players": len(hands)})
        self.game = game.new_initial_state()
        self.game.apply_action(FIRST_DEALER + dealer)
        for cards in zip(*hands[dealer + 1 :], *hands[: dealer + 1], strict=True):
            for card in cards:
                self.game.apply_action(CARDS.index(card))
        self.game.apply_action(CARDS.index(request["table"][0]))
        self.drawer = None
        return {"ok": True}

    def turn(self) -> int | None:
        """While a debt is drawn, card by card, OpenSpiel says that chance is to move."""
        return self.drawer if self.game.is_chance_node() else self.game.current_player()

    def event(self, request: Json) -> Json:
        event = request["event"]
        if event["type"] == "reshuffle":  # OpenSpiel has made it, and keeps no order
            return {"ok": True}
        if self.game.is_terminal() or event["seat"] != self.turn():
            return {"ok": False}
        if event["type"] == "draw":
            actions = [] if self.game.is_chance_node() else [DRAW]
            actions.append(CARDS.index(event["card"]))
        elif self.game.is_chance_node():
            return {"ok": False}
        elif event["type"] == "pass":
            actions = [PASS]
        else:
            actions = [CARDS.index(event["card"])]
            actions += [NAME_SUIT + "CDHS".index(event["suit"])] if "suit" in event else []
        after = self.game.clone()
        for action in actions:
            if action not in after.legal_actions():
                return {"ok": False}
            after.apply_action(action)
        if wants_a_suit(after):
            return {"ok": False, "reason": "a suit must be named"}
        self.game, self.drawer = after, event["seat"]
        return {"ok": True}

    def state(self, request: Json) -> Json:
        if self.game.is_terminal():
            return {"over": True, "payouts": self.game.returns()}
        actions = [DRAW] if self.game.is_chance_node() else self.game.legal_actions()
        others = {DRAW: {"type": "draw"}, PASS: {"type": "pass"}}
        legal = [
            others.get(action) or {"type": "play", "card": CARDS[action]} for action in actions
        ]
        return {"over": False, "turn": self.turn(), "legal": legal}


def wants_a_suit(game: Any) -> bool:
    return not game.is_chance_node() and NAME_SUIT in game.legal_actions()


if __name__ == "__main__":
    engine = OpenSpiel()
    for line in sys.stdin:
        print(json.dumps(engine(json.loads(line))), flush=True)
