"""Fan Tan, Five or Nine and Kartendomino."""

from model.table import RANKS, SUITS, Table, ladder, passing, play, step


class Rows(Table):
    def begin(self, deal):
        options = self.options
        self.order = ladder(options, options.ace_high)
        self.foundations = list(options.foundations)
        self.laid = []
        self.fines_for_winner = []
        self.pay_antes()
        if options.first_card != "none":
            self.turn = self.holder(options.first_card)
        elif options.first_turn == "long-hand":
            self.turn = max(self.round_from(self.eldest), key=lambda seat: len(self.hands[seat]))

    def neighbours(self, card):
        return [step(card[0], by, self.order) + card[1] for by in (-1, 1)]

    def fits(self, card):
        if not self.laid and self.options.first_card != "none":
            return card == self.options.first_card
        return card[0] in self.foundations or any(n in self.laid for n in self.neighbours(card))

    def playable(self, seat):
        return [card for card in self.hands[seat] if self.fits(card)]

    def moves(self):
        plays = [play(self.turn, card) for card in self.playable(self.turn)]
        if not plays or self.options.wrongful_pass == "allowed":
            return [*plays, passing(self.turn)]
        return plays

    def apply(self, event):
        seat = event["seat"]
        if event["type"] == "play":
            self.lay(seat, event["card"])
        elif self.playable(seat) and self.options.wrongful_pass == "fined":
            self.fine(seat)
        else:
            self.pay(seat, "pool", self.options.pass_fee, "pass")
        self.turn = next(other for other in self.opponents(seat) if self.hands[other])

    def fine(self, seat):
        options = self.options
        if options.wrongful_pass_to == "winner":
            self.fines_for_winner.append(seat)
        else:
            for payee in ["pool"] if options.wrongful_pass_to == "pool" else self.opponents(seat):
                self.pay(seat, payee, options.wrongful_pass_fine, "wrongful-pass")
        held = [card for card in self.hands[seat] if card[0] in self.foundations]
        held.sort(key=lambda card: (SUITS.index(card[1]), RANKS.index(card[0])))
        for card in held if options.holdup_per == "card" else held[:1]:
            holders = [self.holder(neighbour) for neighbour in self.neighbours(card)]
            for payee in ["pool"] if options.holdup_to == "pool" else holders:
                if payee is not None:
                    self.pay(seat, payee, options.holdup_fine, "holdup")

    def lay(self, seat, card):
        if not self.laid and card[0] in self.foundations:
            self.foundations = [card[0]]
        self.hands[seat].remove(card)
        self.laid.append(card)
        if self.hands[seat]:
            return
        self.winners = self.winners or [seat]
        self.over = not self.options.play_on or sum(map(bool, self.hands)) == 1
        if self.options.scoring in ("per-card", "values"):
            self.score_hands(seat)
        elif self.over:  # points are scored once, at the end
            self.score_hands(self.winners[0])
        if self.over:
            self.take_pool("pool", self.winners[0])
            for offender in self.fines_for_winner:
                fine = self.options.wrongful_pass_fine
                self.pay(offender, self.winners[0], fine, "wrongful-pass")
