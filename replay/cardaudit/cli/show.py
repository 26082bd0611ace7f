"""``cardaudit show``."""

import argparse
import sys

from cardaudit.bulk.single import opened
from cardaudit.cli import CLEAN, FINDINGS
from cardaudit.cli.arguments import add_rules, rulebook, whole_number
from cardaudit.cli.project import add_config, apply_settings
from cardaudit.reports.screen import Screen
from cardaudit.reports.story import Story


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", metavar="PATH", help="a log, or - for standard input")
    which = parser.add_mutually_exclusive_group()
    which.add_argument(
        "deal", nargs="?", metavar="DEAL", help="an id or a number; a lone deal needs none"
    )
    which.add_argument("--id", help="the first deal with this id")
    which.add_argument(
        "--game", type=whole_number(0, 10**18), metavar="N", help="the deal's number, from 0"
    )
    add_rules(parser)
    parser.add_argument(
        "--layout", action="store_true", help="draw the table and the hands after every move"
    )
    add_config(parser)


def run(args: argparse.Namespace) -> int:
    apply_settings(args)
    rules = rulebook(args)
    with opened(args.path) as log:
        if args.game is not None:
            spot = log.by_number(args.game)
        elif args.id is not None:
            spot = log.by_id(args.id)
        else:
            spot = log.only_deal() if args.deal is None else log.by_either(args.deal)
        verdict = log.verify(spot, rules)
    screen = Screen(sys.stdout)
    where = log.name if spot.line is None else f"{log.name}:{spot.line}"
    screen.write(Story(verdict, screen, args.layout).told(where))
    return FINDINGS if verdict.status == "flagged" else CLEAN
