"""A tiny score sheet for each code of a replay. `explain` has the referee find its fault."""

_EIGHTS = """\
[Rules Crazy Eights]
[Options two_player_hand_size=2]
Ann: 4H 8C
Bob: 7H QD
Table: 9H
"""
_ANN_OUT = "Ann 4H, Bob 7H, Ann 8C\n"

_FAN_TAN = """\
[Rules Fan Tan]
Ann: 7C 8C 9C TC JC QC KC AD 2D 3D 4D 5D 6D AS 2S 3S 4S 5S
Bob: AC 2C 3C 4C 5C 6C 7D 8D 9D TD JD QD KD 7S 9S TS JS
Eve: AH 2H 3H 4H 5H 6H 7H 8H 9H TH JH QH KH 6S 8S QS KS
"""

_MUGGINS = """\
[Rules Muggins]
[Options remove=["A", "2", "3", "4", "9", "T", "J", "Q", "K"]]
Ann: 6C 8C 7D 8D 5C
Bob: 8H 6D 7H 6H 7C
Eve: 8S 5D 7S 6S 5S
Mugginses: 5H
"""

_SNIP = """\
[Rules Snip-Snap-Snorum]
[Options remove=["A", "2", "3", "4", "5", "6", "7", "8", "9", "T", "J", "K"]]
Ann: QC QH
Bob: QD QS
"""
_ABANDONED = "Abandoned: yes\n"

RECORDS = {
    "bad-deal": _EIGHTS.replace("7H QD", "4H QD") + "Ann 4H\n",
    "out-of-turn": _EIGHTS + "Bob 7H\n" + _ABANDONED,
    "card-not-held": _EIGHTS + "Ann 7H\n",
    "illegal-play": _EIGHTS + "Ann 4H, Bob QD\n" + _ABANDONED,
    "illegal-draw": _EIGHTS + "Ann draws QD\n",
    "play-after-end": _EIGHTS + "Ann 4H, Bob 7H, Ann 8C, Bob QD\n",
    "wrongful-pass": _FAN_TAN + "Ann 7C, Bob passes\n" + _ABANDONED,
    "wrong-pile": _MUGGINS + "Ann 6C on own\n" + _ABANDONED,
    "wrongful-challenge": (
        _MUGGINS + "Ann 6C on muggins 0\nBob challenges Ann, dismissed\n" + _ABANDONED
    ),
    "wrong-ruling": _MUGGINS + "Ann 6C on own\nBob challenges Ann, dismissed\n" + _ABANDONED,
    "wrong-penalty-cards": (
        _MUGGINS + "Ann 6C on own\nBob challenges Ann, upheld\n"
        "Bob gives 6D to Ann, Eve gives 8S to Ann\n" + _ABANDONED
    ),
    "holdup-penalty": (
        _FAN_TAN + "Ann passes\nAnn pays 3 to Bob for wrongful-pass\n"
        "Ann pays 3 to Eve for wrongful-pass\nAnn pays 5 to Eve for holdup\n" + _ABANDONED
    ),
    "wrong-payment": _EIGHTS + _ANN_OUT + "Bob pays 12 to Ann for cards\n",
    "wrong-payout": _EIGHTS.replace("QD", "8D") + _ANN_OUT + "Payouts: Ann +8, Bob -8\n",
    "wrong-winner": _EIGHTS + _ANN_OUT + "Winner: Bob\n",
    "wrong-carry-over": _SNIP + "Ann QC, Bob QD, Ann QH\nPools after: pool 3\n",
    "wrong-total": _EIGHTS + _ANN_OUT + "Payouts: Ann +10, Bob -10\nTotals: Ann +20, Bob -10\n",
    "unfinished": _EIGHTS + "Ann 4H, Bob 7H\n",
    "wrong-call": _SNIP + 'Ann QC, Bob QD says "snap", Ann QH says "snap"\n',
    "no-suit-named": _EIGHTS + "Ann 8C\n" + _ABANDONED,
    "partly-checked": _EIGHTS.replace("7H QD", "?? ??") + _ANN_OUT + "Payouts: Ann +10, Bob -10\n",
    "unknown-field": _EIGHTS + _ANN_OUT + "[Payuots Ann +10, Bob -10]\n",
}
