"""All that there is to know of a match: as arrays for a critic, and drawn for people."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from darkforest.training.encoding import BAG, LETTERS, Observation
from darkforest.training.observer import Bounds, player_bounds
from darkforest.v1.settings_pb2 import MatchSettings

# A player, by the way that they face.
ARROWS = " ^>v<"
PIXELS_PER_CELL = 12

_TERRAIN_COLOURS = {"G": 0x34402F, "T": 0x2E8B46, "W": 0x2F6FC4, "0": 0x0B0B10}
_ITEM_COLOURS = (
    dict.fromkeys("UKAD", 0xC9CED6)
    | dict.fromkeys("RSB", 0x5FD4C4)
    | {"F": 0xFFD43B, "P": 0xE08A2E, "M": 0xD6336C, "V": 0xB26BFF}
)
_OWN_COLOUR, _OTHERS_COLOUR = 0xFFFFFF, 0xFF4D3D


def state_bounds(settings: MatchSettings, seats: int) -> Bounds:
    """Of one match. The engine writes the arrays in this order."""
    terrain = settings.map.split()
    shape = len(terrain), len(terrain[0])
    last_cell = shape[0] - 1, shape[1] - 1
    most = player_bounds(settings)
    player = [*last_cell, most["facing"], most["hp"], most["armor"], seats - 1, *most["bag"]]
    ticks, period = settings.ticks, settings.items.foil.period
    return {
        "board": np.full(shape, len(LETTERS) - 1, np.uint8),
        "flags": np.full(shape, settings.items.flag.count, np.int32),
        "players": np.array([player] * seats, np.int32),
        "clock": np.array([ticks, *last_cell, ticks // period + 1, ticks + period], np.int32),
    }


def read_state(source: Any, bounds: Bounds, *matches: int) -> Observation:
    """From one of the engine's objects, with an axis for its matches if that is given."""
    state = {key: np.empty((*matches, *most.shape), most.dtype) for key, most in bounds.items()}
    source.write_state(tuple(state.values()))
    return state


def state_by_seat(state: Observation, own_seats: int) -> Observation:
    """A row for each own seat of each match, in which that seat comes first and is the X."""
    rows = {key: np.repeat(values, own_seats, axis=0) for key, values in state.items()}
    seats = state["players"].shape[1]
    order = (np.arange(own_seats)[:, None] + np.arange(seats)) % seats
    rows["players"] = state["players"][:, order].reshape(rows["players"].shape)
    row, column, _, hp = rows["players"][:, 0, :4].T
    rows["board"][hp > 0, row[hp > 0], column[hp > 0]] = LETTERS.index("X")
    return rows


def draw_text(state: Observation) -> str:
    """One match's board, with an arrow for each player, and then a line for each seat."""
    cells = np.array(list(LETTERS))[state["board"]]
    lines = [f"tick {state['clock'][0]}"]
    for seat, (row, column, facing, hp, armor, kills, *bag) in enumerate(state["players"].tolist()):
        held = "".join(letter * count for letter, count in zip(BAG, bag, strict=True)) or "empty"
        fate = f"at {row},{column}, hp {hp}, armor {armor}, bag {held}" if hp else "dead"
        lines.append(f"seat {seat}: {fate}, kills {kills}")
        if hp:
            cells[row, column] = ARROWS[facing]
    return "\n".join([*map("".join, cells), *lines])


def draw_image(state: Observation, own_seats: int) -> NDArray[np.uint8]:
    """One match, with items as dots, and players as triangles: white for the first seats."""
    size = PIXELS_PER_CELL
    down, across = np.mgrid[:size, :size] - (size - 1) / 2
    grounds = [_TERRAIN_COLOURS.get(letter, _TERRAIN_COLOURS["G"]) for letter in LETTERS]
    tiles = np.array([np.full((size, size), colour) for colour in grounds])
    for letter, colour in _ITEM_COLOURS.items():
        tiles[LETTERS.index(letter), np.hypot(down, across) < size / 3] = colour
    cells = tiles[state["board"]]
    pointing_up = abs(across) < (down + size / 2) / 2
    for seat, (row, column, facing, hp) in enumerate(state["players"][:, :4]):
        if hp:
            colour = _OWN_COLOUR if seat < own_seats else _OTHERS_COLOUR
            cells[row, column, np.rot90(pointing_up, 1 - facing)] = colour
    pixels = cells.swapaxes(1, 2).reshape(len(cells) * size, -1, 1)
    return np.asarray(pixels >> [16, 8, 0] & 0xFF, np.uint8)
