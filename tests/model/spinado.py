"""Spinado."""

from model.table import RANKS, Table, deal_round, play, step

SPIN = "AD"
PAIRS = {"matrimony": {"KD", "QD"}, "intrigue": {"QD", "JD"}}


class Spinado(Table):
    @staticmethod
    def deal(options, cards, players, dealer):
        hand_size = len(cards) // (players + options.dead_hands)
        return {"hands": deal_round(cards, players, dealer, hand_size)[0]}

    def begin(self, deal):
        options = self.options
        self.wanted = None  # the next card of an open run
        self.last_player = None
        self.played = [set() for _ in self.seats]
        self.pay(self.dealer, "matrimony", options.matrimony_stake, "ante")
        self.pay(self.dealer, "intrigue", options.intrigue_stake, "ante")
        self.pay(self.dealer, "game", options.dealer_game_stake, "ante")
        for seat in self.opponents(self.dealer):
            if not (options.winner_stakes_free and seat in self.last_winners):
                self.pay(seat, "game", options.game_stake, "ante")

    def moves(self):
        if self.wanted:
            spin = [play(self.last_player, SPIN)] if SPIN in self.hands[self.last_player] else []
            return [play(self.turn, self.wanted), *spin]
        return [play(self.turn, card) for card in self.hands[self.turn] if self.may_lead(card)]

    def may_lead(self, card):
        suit = [held[0] for held in self.hands[self.turn] if held[1] == card[1]]
        return not self.options.lead_lowest or card[0] == min(suit, key=RANKS.index)

    def bonus(self, card):
        options = self.options
        special = {SPIN: options.spin_bonus, "KD": options.diamond_king_bonus}
        return special.get(card, options.king_bonus if card[0] == "K" else 0)

    def worth(self, seat):
        factor = self.options.spin_held_factor if SPIN in self.hands[seat] else 1
        return factor * super().worth(seat)

    def apply(self, event):
        seat, card = event["seat"], event["card"]
        self.hands[seat].remove(card)
        self.played[seat].add(card)
        for opponent in self.opponents(seat):
            self.pay(opponent, seat, self.bonus(card), "bonus")
        for pool, pair in PAIRS.items():
            if pair <= self.played[seat]:
                self.take_pool(pool, seat)
        self.last_player = seat
        self.wanted = step(card[0], 1) + card[1]
        self.turn = self.holder(self.wanted)
        if card == SPIN or self.turn is None:
            self.wanted, self.turn = None, seat
        if not self.hands[seat]:
            self.over = True
            self.winners = [seat]
            self.take_pool("game", seat)
            self.score_hands(seat)
