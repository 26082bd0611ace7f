"""What a match carries from one deal to the next."""


class Match:
    def __init__(self, options, players):
        self.options = options
        self.deals = 0
        self.dealer = None  # of the next deal; None for any
        self.pools = {}
        self.winners = []
        self.totals = [0] * players
        self.columns = [[0] * getattr(options, "columns", 0) for _ in range(players)]

    def enter(self, table):
        """Takes in a finished deal."""
        payouts = table.payouts()
        self.deals += 1
        self.pools = dict(table.pools)
        self.winners = table.winners
        self.totals = [total + payout for total, payout in zip(self.totals, payouts, strict=True)]
        open_games = self.open_games()
        for winner in table.winners:
            scores = self.columns[winner]
            begun = [game for game in open_games if scores[game]]
            fresh = [game for game in open_games if not scores[game]]
            for game in begun + fresh[:1]:
                scores[game] += payouts[winner]
        self.dealer = {
            "left": table.left_of(table.dealer),
            "right": (table.dealer - 1) % len(payouts),
            "same": table.dealer,
            "winner": min(table.winners, default=None),
            "highest-payout": payouts.index(max(payouts)),
            "lowest-payout": payouts.index(min(payouts)),
            "any": None,
        }[self.options.next_dealer]

    def open_games(self):
        games = enumerate(zip(*self.columns, strict=True))
        return [game for game, scores in games if max(scores) < self.options.column_target]

    def over(self):
        options = self.options
        return (
            0 < options.match_deals <= self.deals
            or 0 < options.match_target <= max(self.totals)
            or 0 < options.match_loss_limit < -min(self.totals)
            or (bool(self.columns[0]) and not self.open_games())
        )
