"""Muggins. `hands` are the face-down stacks, top card first."""

from model.table import RANKS, Table, deal_round, play


class Muggins(Table):
    @staticmethod
    def deal(options, cards, players, dealer):
        face_up = options.mugginses[str(players)]
        return {"hands": deal_round(cards[face_up:], players, dealer)[0], "table": cards[:face_up]}

    def begin(self, deal):
        self.mugginses = [[card] for card in deal["table"]]
        self.discards = [[] for _ in self.seats]
        self.offender = None  # the seat whose misplay can still be challenged
        self.gives = []  # the cards of the latest penalty

    def fits(self, card, pile):
        gaps = (1, 12) if self.options.wrap else (1,)
        return bool(pile) and abs(RANKS.index(card[0]) - RANKS.index(pile[-1][0])) in gaps

    def right_plays(self, seat):
        card = self.hands[seat][0]
        fitting = [index for index, pile in enumerate(self.mugginses) if self.fits(card, pile)]
        if fitting:
            return [play(seat, card, muggins=index) for index in fitting]
        owners = [other for other in self.opponents(seat) if self.fits(card, self.discards[other])]
        return [play(seat, card, pile=owners[0] if owners else seat)]

    def moves(self):
        return self.right_plays(self.turn)

    def apply(self, event):
        seat = event["seat"]
        if event["type"] == "play":
            self.offender = None if event in self.right_plays(seat) else seat
            on_muggins = "muggins" in event
            pile = self.mugginses[event["muggins"]] if on_muggins else self.discards[event["pile"]]
            pile.append(self.hands[seat].pop(0))
            self.turn_over()
            self.turn = self.left_of(seat)
        else:
            self.offender = None
            self.gives = []
            if event["upheld"]:
                self.penalise(event["against"])
            elif self.options.challenger_penalty:
                self.penalise(seat)
        self.winners = [seat for seat in self.seats if not self.hands[seat]]
        self.over = bool(self.winners)

    def turn_over(self):
        for seat in self.seats:
            if not self.hands[seat]:
                self.hands[seat], self.discards[seat] = self.discards[seat], []

    def penalise(self, offender):
        for seat in self.opponents(offender):
            if self.hands[seat]:
                card = self.hands[seat].pop(0)
                self.hands[offender].append(card)
                self.gives.append({"type": "give", "seat": seat, "to": offender, "card": card})
        self.turn_over()
