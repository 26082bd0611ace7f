"""What every game has: cards, seats, and an account of who paid whom."""

RANKS = "A23456789TJQK"
SUITS = "CDHS"


def pack(options):
    cards = [rank + suit for suit in SUITS for rank in RANKS]
    return [card for card in cards if not {card, card[0], card[1]} & set(options.remove)]


def ladder(options, ace_high):
    """The ranks from low to high. One that is removed from every suit leaves no gap."""
    ranks = RANKS[1:] + "A" if ace_high else RANKS
    return [rank for rank in ranks if any(card[0] == rank for card in pack(options))]


def step(rank, by, order=RANKS):
    """The rank `by` places above this one, or "" past either end."""
    place = order.index(rank) + by
    return order[place] if 0 <= place < len(order) else ""


def play(seat, card, **more):
    return {"type": "play", "seat": seat, "card": card, **more}


def passing(seat):
    return {"type": "pass", "seat": seat}


def shares(amount, seats):
    """`amount` split equally, with the odd counters going to the first of `seats`."""
    each, odd = divmod(amount, len(seats))
    return {seat: each + (place < odd) for place, seat in enumerate(seats)}


def deal_round(cards, players, dealer, hand_size=None):
    """Deals one card at a time from eldest. Gives the hands and the cards left over."""
    count = len(cards) if hand_size is None else hand_size * players
    hands = [cards[(seat - dealer - 1) % players : count : players] for seat in range(players)]
    return hands, cards[count:]


class Table:
    """A deal in progress. A family adds `deal`, `begin`, `moves` and `apply`."""

    def __init__(self, options, deal, last_winners):
        self.options = options
        self.hands = [list(hand) for hand in deal["hands"]]
        self.seats = list(range(len(self.hands)))
        self.dealer = deal.get("dealer", self.seats[-1])
        self.eldest = self.turn = self.left_of(self.dealer)
        self.last_winners = last_winners
        self.pools = dict(deal.get("pools_before", {}))
        self.payments = []
        self.points = [0 for _ in self.seats]
        self.winners = []
        self.over = False
        self.begin(deal)

    @classmethod
    def shuffled(cls, options, players, dealer, random):
        """A fresh deal, as a record with no events."""
        cards = cls.pack(options, players)
        random.shuffle(cards)
        return {"dealer": dealer, **cls.deal(options, cards, players, dealer), "events": []}

    @staticmethod
    def pack(options, players):
        return pack(options)

    @staticmethod
    def deal(options, cards, players, dealer):
        return {"hands": deal_round(cards, players, dealer)[0]}

    def legal_moves(self):
        return [] if self.over else self.moves()

    def left_of(self, seat):
        return (seat + 1) % len(self.seats)

    def round_from(self, seat):
        return self.seats[seat:] + self.seats[:seat]

    def opponents(self, seat):
        return self.round_from(seat)[1:]

    def holder(self, card):
        return next((seat for seat in self.seats if card in self.hands[seat]), None)

    def pay(self, payer, payee, amount, reason):
        if payer == payee or amount == 0:
            return
        self.payments.append(
            {"type": "pay", "from": payer, "to": payee, "amount": amount, "reason": reason}
        )
        for party, change in ((payer, -amount), (payee, amount)):
            if isinstance(party, str):
                self.pools[party] = self.pools.get(party, 0) + change

    def take_pool(self, pool, seat):
        self.pay(pool, seat, self.pools.get(pool, 0), "pool")

    def payouts(self):
        return [
            self.points[seat]
            + sum(payment["amount"] for payment in self.payments if payment["to"] == seat)
            - sum(payment["amount"] for payment in self.payments if payment["from"] == seat)
            for seat in self.seats
        ]

    def value(self, seat):
        return sum(self.options.values[card[0]] for card in self.hands[seat])

    def worth(self, seat):
        """What the cards left in a hand count under the scoring in use."""
        if self.options.scoring == "per-card":
            return self.options.card_fee * len(self.hands[seat])
        return self.value(seat)

    def score_hands(self, winner):
        """Counts the cards left in hand when `winner` goes out."""
        scoring = self.options.scoring
        if scoring in ("per-card", "values"):
            for seat in self.opponents(winner):
                self.pay(seat, winner, self.worth(seat), "cards")
        elif scoring == "winner-scores":
            self.points[winner] += sum(map(self.worth, self.seats))
        else:
            self.score_own_hands()

    def score_own_hands(self):
        worths = [self.worth(seat) for seat in self.seats]
        self.points = {
            "own-hand": worths,
            "minus-own-hand": [-worth for worth in worths],
            "below-highest": [max(worths) - worth for worth in worths],
            "none": [0 for _ in worths],
        }[self.options.scoring]

    def pay_antes(self):
        longest = max(map(len, self.hands))
        for seat in self.seats:
            extra = self.options.short_hand_ante if len(self.hands[seat]) < longest else 0
            self.pay(seat, "pool", self.options.ante + extra, "ante")
