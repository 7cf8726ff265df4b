import pytest

from darkforest import Direction, MapMemory, View, practise

UP, RIGHT, DOWN, LEFT = Direction


def remember(*moments):
    """Each moment is the chain that ran, then the facing and the three lanes that followed."""
    memory = MapMemory()
    for tick, (chain, facing, lanes) in enumerate(moments):
        memory.update(View(tick, 100, 0, facing, *lanes.split(), last_chain=chain))
    return memory


def test_lanes_are_drawn_in_the_way_the_player_faces():
    memory = remember(("", RIGHT, "GFT XGT WT"), ("tu", UP, "T XG0 GFU0"))
    assert str(memory).split() == [
        "..0.",
        ".0U.",
        ".GFT",
        "TXGT",
        ".WT.",
    ]


@pytest.mark.parametrize(
    ("before", "chain", "after", "position"),
    [
        ("GGT XGGT GT", "w", "GT XGT T", (0, 1)),
        ("GGT XGGT GT", " TR ; W;", "GT XGT T", (0, 1)),
        ("GGT XGGT GT", "", "GGT XGGT GT", (0, 0)),
        ("GGT XT GT", "w", "GGT XT GT", (0, 0)),
        ("GGT XGGT GT", "w", "GGT XEGT GT", (0, 0)),
        ("GGG XEG GGG", "w", "GGG XEG GGG", (0, 0)),
        ("GGG XGE GGG", "w", "GGG XEG GGG", (0, 1)),
    ],
    ids=["free", "loose text", "no chain", "tree", "player steps in", "player stays", "approach"],
)
def test_a_walk_counts_unless_it_was_blocked(before, chain, after, position):
    assert remember(("", RIGHT, before), (chain, RIGHT, after)).position == position


def test_a_map_that_the_view_contradicts_is_forgotten():
    memory = remember(("", RIGHT, "GGT XGT GGT"), ("", RIGHT, "T XWT T"))
    assert str(memory).split() == ["T..", "XWT", "T.."]


def test_the_collapse_does_not_contradict_the_map():
    memory = remember(("", RIGHT, "GGT XGT GGT"), ("", RIGHT, "G0 X0 G0"))
    assert str(memory).split() == ["G0T", "X0T", "G0T"]


@pytest.mark.parametrize("danger", "WMVE")
def test_paths_go_round_danger(danger):
    assert remember(("", RIGHT, f"GGGT X{danger}FT T")).go_to("F") == "tu;w"
    assert remember(("", RIGHT, f"T X{danger}FT T")).go_to("F") is None


def test_exploring_looks_before_it_walks():
    assert remember(("", RIGHT, "T XT T")).explore() == "tl"


@pytest.mark.usefixtures("practice")
def test_exploring_recovers_the_whole_board_in_each_match():
    board = ["0000000", "0GGTGG0", "0GWTGG0", "0GGGGG0", "0TGGWG0", "0000000"]
    none = {"count": 0}
    items = dict.fromkeys(["usp", "ak47", "awp", "droplet", "armor", "medkit", "mine"], none)
    items |= {"sophon": none, "flag": {"count": 3}, "foil": {"percent": 0}}
    settings = {"map": "\n".join(board), "ticks": 80, "items": items}
    memory = MapMemory()

    def bot(view):
        memory.update(view)
        return memory.go_to("F") or memory.explore()

    for outcome in practise(bot, matches=3, against=[], settings=settings, seed=1):
        assert outcome.score == 3
        inside = [row[1:-1] for row in str(memory).replace("X", "G").split()[1:-1]]
        assert inside == [row[1:-1] for row in board[1:-1]]
