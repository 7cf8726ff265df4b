"""Checking that the registry rolled honestly."""

from Cryptodome.Hash import keccak

from darkforest.errors import DarkforestError
from darkforest.v1.events_pb2 import CheckedIn
from darkforest.v1.registry_service_pb2 import Player
from darkforest.v1.settings_pb2 import CheckInSettings


def keccak256(data: bytes) -> bytes:
    return keccak.new(data=data, digest_bits=256).digest()


def roll(random: bytes, nonce: int, address: str, settings: CheckInSettings) -> int:
    """The outcome: 0 disqualifies, and any other lies within the outcome range, either sign."""
    digest = keccak256(random + nonce.to_bytes(32, "big") + bytes.fromhex(address[2:]))
    rand = int.from_bytes(digest, "big")
    if rand % settings.precision < settings.disqualification_chance:
        return 0
    size = rand % settings.outcome_range + 1
    return size if rand >> 128 & 1 else -size


def verify(check_in: CheckedIn, before: Player, entropy: bytes, settings: CheckInSettings) -> None:
    """Raises `bad_roll` unless this is the roll promised to the player as they stood before."""
    if (check_in.nonce, check_in.entropy) != (before.nonce, entropy):
        raise DarkforestError("bad_roll", "the roll did not use the nonce and entropy that we sent")
    if keccak256(check_in.secret) != before.commitment:
        raise DarkforestError("bad_roll", "the secret is not the one the registry committed to")
    value = check_in.sequencer_value
    if len(value) != 32 or (any(value) and not settings.sequencer):
        raise DarkforestError("bad_roll", "the sequencer's value is not one this season can have")
    random = keccak256(check_in.secret + entropy + value)
    outcome = roll(random, check_in.nonce, before.address, settings)
    if outcome != check_in.outcome:
        sentence = f"the outcome is given as {check_in.outcome}, but its inputs roll {outcome}"
        raise DarkforestError("bad_roll", sentence)
