"""A darkforest bot. Change `choose`, and print to stderr to debug. README.md has the rules."""

import sys
from typing import NamedTuple


class View(NamedTuple):
    tick: int
    hp: int
    armor: int
    facing: str
    bag: str
    left: str
    center: str
    right: str


class Bot:
    """Each match has a new one, so keep here what you want to remember."""

    def __init__(self):
        self.terrain = []

    def choose(self, view):
        """Walks until a tree, water, void, a player, a mine or the foil is next, then turns."""
        if view.center[1:2] in "TW0EMV":
            return ["tu", "tr", "td", "tl"][view.tick % 4]
        return "w"


def main():
    bot = Bot()
    for line in sys.stdin:
        kind, *fields = line.split()
        if kind == "match":
            bot = Bot()
        elif kind == "map":
            bot.terrain.append(fields[0])
        elif kind == "view":
            tick, _ms, hp, armor, facing, bag, left, center, right = fields[:9]
            view = View(int(tick), int(hp), int(armor), facing, bag.strip("-"), left, center, right)
            print(tick, bot.choose(view), flush=True)


if __name__ == "__main__":
    main()
