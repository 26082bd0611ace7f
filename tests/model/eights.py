"""Crazy Eights, its partnership game, Rockaway and Hollywood Eights."""

from model.table import SUITS, Table, deal_round, pack, passing, play, shares


class Eights(Table):
    @staticmethod
    def pack(options, players):
        return pack(options) * (2 if 0 < options.two_packs_from <= players else 1)

    @staticmethod
    def deal(options, cards, players, dealer):
        hand_size = options.two_player_hand_size if players == 2 else options.hand_size
        hands, stock = deal_round(cards, players, dealer, hand_size)
        while options.wild_starter == "buried" and stock[0][0] in options.wild:
            stock.append(stock.pop(0))
        return {"hands": hands, "table": stock[:1], "stock": stock[1:]}

    def begin(self, deal):
        options = self.options
        self.discards = list(deal["table"])
        starter = self.discards[0]
        undealt = len(self.pack(options, len(self.seats))) - sum(map(len, self.hands)) - 1
        self.stock = list(deal.get("stock", ["??"] * undealt))
        any_card = starter[0] in options.wild and options.wild_starter == "any-card"
        self.suit = None if any_card else starter[1]
        self.direction = 1
        self.debt = 0
        self.cards_played = 0
        self.passes = 0  # in a row, with nothing to draw
        self.closing_pass_due = False
        self.just_reshuffled = False
        self.end_turn(self.dealer)
        if options.starter_acts:
            self.act(self.dealer, starter)
        self.look_for_block()

    # What may be done

    def fits(self, card):
        if card[0] in self.options.wild and not self.options.wild_must_match:
            return True
        return self.suit in (None, card[1]) or card[0] == self.discards[-1][0]

    def playable(self):
        options = self.options
        cards = [card for card in dict.fromkeys(self.hands[self.turn]) if self.fits(card)]
        if self.debt:
            may_stack = options.stacking and not self.drawn
            return [card for card in cards if may_stack and card[0] in options.draw_two]
        if self.drawn and options.play_drawn_only:
            return [card for card in cards if card == self.drawn[-1]]
        return cards

    def plays_of(self, card):
        options = self.options
        last = len(self.hands[self.turn]) == 1 or self.cards_played + 1 == options.card_limit
        naming = options.name_suit_last if last else options.name_suit
        if card[0] in options.wild and naming != "never":
            return [play(self.turn, card, suit=suit) for suit in SUITS]
        return [play(self.turn, card)]

    def can_reshuffle(self):
        return self.options.reshuffle != "never" and not self.stock and len(self.discards) > 1

    def nothing_to_draw(self):
        return not self.stock and not self.can_reshuffle()

    def at_draw_limit(self):
        limit = self.options.draw_limit
        return limit != "unlimited" and len(self.drawn) >= limit

    def may_draw(self):
        if self.debt:  # even under forced play, nobody has to pass a debt on
            return True
        must_play = self.options.forced_play and self.playable()
        return not (self.nothing_to_draw() or must_play or self.at_draw_limit())

    def may_pass(self):
        options = self.options
        if self.debt:
            return False
        stuck = not self.playable()
        if self.at_draw_limit() and (stuck or options.after_draw_limit == "may-pass"):
            return True
        excused = {"any": True, "stuck": False, "stuck-or-drew-last": bool(self.drawn)}
        return self.nothing_to_draw() and (stuck or excused[options.empty_stock_pass])

    def moves(self):
        if self.closing_pass_due:
            return [passing(self.turn)]
        if self.options.reshuffle == "when-empty" and self.can_reshuffle():
            return [{"type": "reshuffle"}]
        moves = [move for card in self.playable() for move in self.plays_of(card)]
        if self.may_draw() and self.stock:
            moves.append({"type": "draw", "seat": self.turn, "card": self.stock[0]})
        elif self.may_draw():
            moves.append({"type": "reshuffle"})
        if self.just_reshuffled and self.options.reshuffle == "before-draw":
            return moves[-1:]
        return [*moves, passing(self.turn)] if self.may_pass() else moves

    # What it does

    def apply(self, event):
        self.just_reshuffled = event["type"] == "reshuffle"
        if self.over:  # a closing pass
            return
        if self.closing_pass_due:
            self.settle_block()
            return
        if event["type"] == "reshuffle":
            self.stock = list(event.get("stock", ["??"] * (len(self.discards) - 1)))
            self.discards = self.discards[-1:]
        elif event["type"] == "play":
            self.lay(event["seat"], event["card"], event.get("suit"))
        elif event["type"] == "draw":
            self.draw(event["seat"], event["card"])
        else:
            self.passes = self.passes + 1 if self.nothing_to_draw() else 0
            self.end_turn(event["seat"])
        if not self.over:
            self.look_for_block()

    def end_turn(self, seat):
        self.drawn = []
        self.turn = (seat + self.direction) % len(self.seats)
        while not self.hands[self.turn]:
            self.turn = (self.turn + self.direction) % len(self.seats)

    def act(self, seat, card):
        """Hands on the turn after `card`, with whatever the card does."""
        options = self.options
        reverses = card[0] in options.reverse
        if reverses:
            self.direction = -self.direction
        self.end_turn(seat)
        reverse_skips = reverses and len(self.seats) == 2 and options.two_player_reverse_skips
        if card[0] in options.skip or reverse_skips:
            self.end_turn(self.turn)
        if card[0] in options.draw_two:
            self.debt = 0 if self.nothing_to_draw() else self.debt + options.draw_two_cards

    def lay(self, seat, card, suit):
        self.hands[seat].remove(card)
        self.discards.append(card)
        self.suit = suit or card[1]
        self.cards_played += 1
        self.passes = 0
        if not any(self.hands[partner] for partner in self.side(seat)):
            self.settle_out(seat)
        elif self.cards_played == self.options.card_limit:
            self.settle_block()
        else:
            self.act(seat, card)

    def draw(self, seat, card):
        options = self.options
        self.stock.pop(0)
        self.hands[seat].append(card)
        self.drawn.append(card)
        self.passes = 0
        if options.block == "last-draw" and self.nothing_to_draw():
            self.settle_block()
        elif self.debt:
            self.debt -= 1
            if not self.debt and self.nothing_to_draw() and options.last_card_debt_passes:
                self.passes = 1
            if not self.debt or self.nothing_to_draw():
                self.debt = 0
                self.drawn = []
                if not options.play_after_debt:
                    self.end_turn(seat)
        elif self.at_draw_limit() and options.after_draw_limit == "turn-ends":
            self.end_turn(seat)

    def look_for_block(self):
        options = self.options
        still_in = sum(map(bool, self.hands))
        if options.block == "passes" and self.passes >= still_in + options.extra_passes:
            self.settle_block()
        matches = any(self.fits(card) for hand in self.hands for card in hand)
        if options.block == "no-match" and self.nothing_to_draw() and not matches:
            if options.closing_passes == "one":
                self.closing_pass_due = True
            else:
                self.settle_block()

    # What it costs

    def side(self, seat):
        """The seat and any partners, in order from eldest."""
        if not self.options.partnerships:
            return [seat]
        return [other for other in self.round_from(self.eldest) if other % 2 == seat % 2]

    def settle_out(self, seat):
        self.over = True
        self.winners = sorted(self.side(seat))
        losers = [other for other in self.seats if other not in self.winners]
        self.collect({loser: self.worth(loser) for loser in losers}, self.side(seat))

    def settle_block(self):
        options = self.options
        self.over = True
        by_value = options.blocked_winner == "lowest-hand"
        held = [self.value(seat) if by_value else len(self.hands[seat]) for seat in self.seats]
        standing = [sum(held[partner] for partner in self.side(seat)) for seat in self.seats]
        order = self.round_from(self.eldest)
        winners = [seat for seat in order if standing[seat] == min(standing)]
        if options.blocked_winner == "nobody":
            winners = []
        self.winners = sorted(winners)
        debts = {seat: self.worth(seat) for seat in order if seat not in winners}
        if options.blocked_pays == "nothing" or not winners or not debts:
            debts = {}
        elif options.blocked_pays == "difference" and options.partnerships:
            gap = sum(debts.values()) - sum(map(self.worth, winners))
            debts = shares(max(gap, 0), list(debts))
        elif options.blocked_pays == "difference":
            lowest = min(map(self.worth, winners))
            debts = {seat: max(debt - lowest, 0) for seat, debt in debts.items()}
        self.collect(debts, winners)

    def collect(self, debts, winners):
        """`winners`, in order from eldest, get what each loser owes."""
        total = sum(debts.values())
        if self.options.scoring == "winner-scores":
            for winner in winners:
                self.points[winner] = total // len(winners)
        elif self.options.scoring not in ("per-card", "values"):
            self.score_own_hands()
        elif self.options.partnerships and debts:
            # Only each seat's net sum is fixed, so all of it can go through one winner.
            for loser, debt in debts.items():
                self.pay(loser, winners[0], debt, "cards")
            self.pay(winners[0], winners[1], total // 2, "cards")
        else:
            for loser, debt in debts.items():
                for winner, share in shares(debt, winners).items():
                    self.pay(loser, winner, share, "cards")
