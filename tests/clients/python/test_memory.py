import json

import pytest

from darkforest import Direction, MapMemory, View, practise, replay_views
from darkforest.match_setup import as_settings

UP, RIGHT, DOWN, LEFT = Direction


def remember(*moments, board=None):
    """Each moment is the chain that ran, then the facing and the three lanes that followed."""
    memory = MapMemory()
    settings = board and as_settings({"map": "\n".join(board), "items": {"foil": {"period": 9}}})
    for tick, (chain, facing, lanes) in enumerate(moments):
        view = View(tick, 100, 0, facing, *lanes.split(), last_chain=chain, _settings=settings)
        memory.update(view)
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


LANE = ["000000000", "0WGGGGGT0", "000000000"]


def test_it_finds_its_place_at_the_first_landmark_and_still_counts_from_the_start():
    moments = [("", RIGHT, "0 XGG 0"), ("w", RIGHT, "0 XGT 0")]
    unsure = remember(moments[0], board=LANE)
    assert (unsure.origin, unsure.location, unsure.terrain((0, 0))) == (None, None, None)
    memory = remember(*moments, board=LANE)
    assert (memory.origin, memory.location, memory.position) == ((1, 4), (1, 5), (0, 1))
    assert str(memory).split()[1] == "0W..GXGT0"
    assert [memory.terrain((0, column)) for column in (-99, -3, -2)] == ["0", "W", "G"]


def test_a_walk_that_was_blocked_unseen_is_corrected_by_the_next_landmark():
    moments = [("", LEFT, "0 XW 0"), ("tr;w;tu", UP, "W0 X0 G0"), ("tr", RIGHT, "0 XFG 0")]
    assert remember(*moments, board=LANE).location == (1, 2)
    moments += [("w", RIGHT, "0 XGG 0"), ("w", RIGHT, "0 XGG 0"), ("tl", LEFT, "0 XGW 0")]
    assert remember(*moments[:-1], board=LANE).location == (1, 4)
    assert remember(*moments, board=LANE).location == (1, 3)


def test_a_player_who_may_be_a_cell_out_looks_before_stepping_back():
    moments = [("", LEFT, "0 XW 0"), ("tr;w", RIGHT, "0 XGG 0")]
    memory = remember(*moments, board=LANE)
    memory.cells[0, 0] = "F"
    assert memory.go_to("F") == "tl"


def test_it_finds_its_place_again_after_views_that_it_was_not_given():
    memory = remember(("", LEFT, "0 XW 0"), ("", RIGHT, "0 XT 0"), board=LANE)
    assert memory.location == (1, 6)


@pytest.fixture
def crowded_match(cli, tmp_path):
    """Plays 60 house bots on the standard map, and gives the export's path."""

    def play(foil, *lineup):
        items = f"[matches.items]\nmine.count = 0\nfoil = {foil}"
        (tmp_path / "season.toml").write_text(f"[matches]\nticks = 80\n{items}\n")
        bots = [word for bot in lineup for word in ("--bot", f"{bot}:{60 // len(lineup)}")]
        cli("sim", *bots, "--season", "season.toml", "--matches", 1, "--replays", ".")
        (tmp_path / "match.json").write_text(cli("replay", "export", "match-1.replay", "--full"))
        return tmp_path / "match.json"

    return play


def true_locations(export):
    """Every seat's cell at the start of each tick, for house bots of which none dies."""
    cells = [(spawn["row"], spawn["col"]) for spawn in export["spawns"]]
    for tick in export["ticks"]:
        yield list(cells)
        for action in tick["actions"]:
            seat = action["player"]
            facing = Direction[tick["views"][seat]["facing"].upper()]
            for step in action["chain"].split(";"):
                facing = next((way for way in Direction if way.turn == step), facing)
                if step == "w" and facing.beyond(cells[seat]) not in cells:
                    cells[seat] = facing.beyond(cells[seat])


def test_it_keeps_its_place_in_a_crowd(crowded_match):
    path = crowded_match("{ percent = 0 }", "gatherer", "wanderer")
    truth = list(true_locations(json.loads(path.read_text())))
    right = []
    for seat in range(60):
        memory = MapMemory()
        for view in replay_views(path, seat):
            memory.update(view)
            if view.tick >= 10:
                right.append(memory.location == truth[view.tick][seat])
    assert len(right) == 60 * 70
    assert sum(right) > 0.99 * len(right)


def test_it_never_forgets_its_map_in_a_crowd_that_fights_while_the_board_collapses(crowded_match):
    path = crowded_match("{ percent = 100, period = 3 }", "gatherer", "wanderer", "gunner")
    for seat in range(60):
        memory, known = MapMemory(), set()
        for view in replay_views(path, seat):
            memory.update(view)
            assert known <= memory.cells.keys()
            known = set(memory.cells) if memory.origin else set()
        assert memory.origin or view.tick < 10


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
