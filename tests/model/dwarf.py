"""Yellow Dwarf."""

from model.table import Table, deal_round, passing, play, step


class Dwarf(Table):
    @staticmethod
    def deal(options, cards, players, dealer):
        return {"hands": deal_round(cards, players, dealer, options.hand_sizes[str(players)])[0]}

    def begin(self, deal):
        self.board = [card for card, stake in self.options.stakes.items() if stake]
        self.wanted = None  # the next rank, or None for a lead
        self.passes_due = 0
        self.players = []  # who played each card so far
        for seat in self.seats:
            for card in self.board:
                self.pay(seat, card, self.options.stakes[card], "ante")

    def moves(self):
        cards = [card for card in self.hands[self.turn] if self.wanted in (None, card[0])]
        if self.passes_due or not cards:
            return [passing(self.turn)]
        return [play(self.turn, card) for card in cards]

    def apply(self, event):
        seat = event["seat"]
        if event["type"] == "pass":
            if self.wanted or self.passes_due:  # otherwise it is one of the optional round
                self.turn = self.left_of(seat)
                self.passes_due = max(self.passes_due - 1, 0)
            return
        card = event["card"]
        self.hands[seat].remove(card)
        self.players.append(seat)
        if card in self.board:
            self.take_pool(card, seat)
        self.turn = seat
        self.wanted = step(card[0], 1)
        if not any(held[0] == self.wanted for hand in self.hands for held in hand):
            self.wanted = None
            if card[0] != "K" and self.options.stop_passes == "required":
                self.passes_due = len(self.seats)
        if not self.hands[seat]:
            self.settle(seat)

    def is_opera(self, winner):
        counted = {
            "no-opponent-played": self.players,
            "one-turn": self.players[self.players.index(winner) :],
            "never": [],
        }[self.options.opera]
        return set(counted) == {winner}

    def settle(self, winner):
        options = self.options
        self.over = True
        self.winners = [winner]
        opera = self.is_opera(winner)
        if opera and options.opera_per_card:
            for seat in self.opponents(winner):
                self.pay(seat, winner, options.card_fee * len(self.hands[seat]), "cards")
        else:
            self.score_hands(winner)
        for card in self.board:
            holder = self.holder(card)
            if holder is not None and options.forfeits and (options.opera_forfeits or not opera):
                self.pay(holder, card, self.pools[card], "forfeit")
            if opera:
                self.take_pool(card, winner)
