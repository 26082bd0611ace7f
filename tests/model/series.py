"""Play or Pay, Snip-Snap-Snorum, the Earl of Coventry, Jig and Basilorum."""

from model.table import Table, ladder, passing, play, step


class Series(Table):
    def begin(self, deal):
        self.series = []  # (seat, card) for each card of the open series
        self.order = ladder(self.options, ace_high=True)
        self.pay_antes()

    def follows(self, card):
        if not self.series:
            return True
        rank, suit = self.series[-1][1]
        if self.options.follow == "rank":
            return card[0] == rank
        after_the_top = self.order[0] if self.options.wrap else ""
        return card == (step(rank, 1, self.order) or after_the_top) + suit

    def moves(self):
        plays = [play(self.turn, card) for card in self.hands[self.turn] if self.follows(card)]
        return plays or [passing(self.turn)]

    def apply(self, event):
        seat = event["seat"]
        self.turn = self.left_of(seat)
        if event["type"] == "play":
            self.lay(seat, event["card"])
        else:
            self.pay(seat, "pool", self.options.pass_fee, "pass")
            self.pay(seat, self.series[-1][0], int(self.options.miss_fee), "pass")

    def lay(self, seat, card):
        fees = self.options.snip_fees
        if 0 < len(self.series) <= len(fees):
            earlier = self.series[-1][0]
            if seat == self.left_of(earlier):
                self.pay(earlier, "pool", fees[len(self.series) - 1], "snip")
        self.hands[seat].remove(card)
        self.series.append((seat, card))
        can_go_on = any(self.follows(held) for hand in self.hands for held in hand)
        if len(self.series) == self.options.series_length or not can_go_on:
            self.series = []
            self.turn = seat
        if not self.hands[seat]:
            self.over = True
            self.winners = [seat]
            self.take_pool("pool", seat)
            self.score_hands(seat)
