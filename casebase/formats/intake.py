"""Turns a folder of files into matches to learn from, and says why it leaves each of the others out."""

import hashlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, fields
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

import msgpack
import numpy as np
import zstandard

from casebase.domain.arena import Arena, unpack_arena
from casebase.domain.clock import LATEST_FIRST_FRAME
from casebase.domain.combat import Harm
from casebase.domain.errors import UserError
from casebase.domain.outcomes import Outcome
from casebase.domain.parameters import PARAMETERS, is_liking
from casebase.domain.recording import UNSTEERED, Recording, SeatRecord
from casebase.features import summary as summaries
from casebase.features.own_sight import as_seen
from casebase.features.summary import Summary, summarise
from casebase.features.training_match import Contender, StrategyPeriod, TrainingMatch, as_vector
from casebase.features.unit_types import changed_types, type_names
from casebase.formats.inputs import real_path
from casebase.formats.recording.blocks import UnreadableRecording
from casebase.formats.recording.reader import parse_recording, read_content
from casebase.formats.storage import cannot_write

_CHECKSUM_DIGITS = 16  # of ours. A lobby's recording has the engine's shorter one, which misses most edits
# It goes up with the layout of a cached match, and with what `training_match` makes or refuses.
_CACHE_VERSION = 6

_Edition = list[TrainingMatch]  # matches whose recordings tell exactly the same of their game


@dataclass(frozen=True)
class Skipped:
    file: str
    reason: str


@dataclass(frozen=True)
class Intake:
    matches: list[TrainingMatch]
    skipped: list[Skipped]
    decoded: int  # recordings that were not in the cache


def list_files(folders: Sequence[Path], leave_out: Path | None = None) -> list[Path]:
    for folder in folders:
        if not folder.is_dir():
            raise UserError(f"{folder} is not a folder. Name the one that `spring-cbr collect` filled.")
    return [
        path
        for folder in folders
        for path in sorted(folder.rglob("*"))
        if not (path.is_dir() or any(part.startswith(".") for part in path.relative_to(folder).parts))
        and not (leave_out and real_path(path) == real_path(leave_out))
    ]


def take_in(
    files: Sequence[Path],
    cache: Path | None,
    on_progress: Callable[[int, int], None] = lambda *_: None,
    like: Arena | None = None,
) -> Intake:
    """`cache` is a folder that spares a later call from decoding the same recordings.

    Of several games it takes the one that most are of, unless one is that of `like`.
    """
    found: dict[str, tuple[Path, TrainingMatch]] = {}
    skipped, decoded = [], 0
    for number, path in enumerate(files, 1):
        name = path.name.encode(errors="replace").decode()  # decisions cite it, so it must be text
        try:
            content = read_content(path)
            entry = _cache_entry(content, cache) if cache else None
            if not (match := _read_cached(entry, name) if entry else None):
                match = training_match(parse_recording(content), name)
                decoded += 1
                if entry:
                    _write_cached(entry, match)
            if match.digest in found:
                raise UnreadableRecording(f"it is a duplicate of {found[match.digest][1].name}")
            found[match.digest] = path, match
        except UnreadableRecording as error:
            skipped.append(Skipped(str(path), str(error)))
        on_progress(number, len(files))

    editions: dict[object, _Edition] = {}
    for _, match in found.values():
        editions.setdefault((match.arena.game, match.arena.unit_types, match.game_checksum), []).append(match)
    main = _main_game(list(editions.values()), like)
    reasons: dict[TrainingMatch, str] = {}
    for edition in editions.values():
        if reason := next(filter(None, (_difference(edition, other) for other in main)), ""):
            reasons |= dict.fromkeys(edition, reason)
    skipped += [Skipped(str(path), reasons[match]) for path, match in found.values() if match in reasons]
    return Intake([match for _, match in found.values() if match not in reasons], skipped, decoded)


def _main_game(editions: Sequence[_Edition], like: Arena | None) -> list[_Edition]:
    """The editions that agree with each other and have most matches. Each may leave some facts untold."""

    def around(first: _Edition) -> list[_Edition]:
        game = [first]
        for edition in sorted(editions, key=len, reverse=True):
            if edition is not first and not any(_difference(edition, other) for other in game):
                game.append(edition)
        return game

    def is_wanted(arena: Arena) -> bool:
        return like is not None and like.game == arena.game and not changed_types(like, arena)

    def merit(game: list[_Edition]) -> tuple[bool, int]:
        return all(is_wanted(edition[0].arena) for edition in game), sum(map(len, game))

    return max(map(around, editions), key=merit, default=[])


def _difference(odd: _Edition, usual: _Edition) -> str:
    """Why the first is not of the second's game, or nothing. Other unit types may be a map's own."""
    ours, theirs = odd[0].arena, usual[0].arena
    if ours.game != theirs.game:
        return f"it is of another game ({ours.game}) than the others ({theirs.game})"
    names, usual_names = set(type_names(ours)), set(type_names(theirs))
    shared_maps = {match.arena.map for match in odd} & {match.arena.map for match in usual}
    if changed := changed_types(theirs, ours):
        how = "the units differ, such as {} in {}".format(name := min(changed), ", ".join(changed[name]))
    elif names != usual_names and (shared_maps or names.isdisjoint(usual_names)):
        how = f"only one of the two has the unit {min(names ^ usual_names)}"
    elif len({odd[0].game_checksum, usual[0].game_checksum} - {""}) > 1:
        how = "the game's files differ, or those of its engine do"
    else:
        return ""
    return f"it is of another version of {ours.game} than the others: {how}"


def training_match(recording: Recording, name: str) -> TrainingMatch:
    """Raises UnreadableRecording for one that nothing can be learned from."""
    ending, observations = recording.ending, recording.observations
    if recording.unfairness:
        raise UnreadableRecording(recording.unfairness)
    if ending is None:
        raise UnreadableRecording("it is truncated, so its outcome is unknown")
    if not ending.is_result:
        raise UnreadableRecording(f"its match ended as {ending.verdict}, which is not a result")
    if len(observations) == 0:
        raise UnreadableRecording("it holds no observations")
    if observations.frames[0] > LATEST_FIRST_FRAME:
        raise UnreadableRecording("it begins in the middle of its match")
    summary = summarise(recording.arena, observations)
    (alive,) = np.nonzero((summary.commander > 0).all(axis=1))
    if len(alive) < 2:
        raise UnreadableRecording("it has fewer than two observations with both commanders")
    seen = (
        summarise(recording.arena, as_seen(recording.arena, observations))
        if observations.tells_sight
        else None
    )
    checksum = recording.builds.get("game", "")
    return TrainingMatch(
        name=name,
        arena=recording.arena,
        seed=recording.seed,
        sides=(_contender(recording.ours), _contender(recording.theirs)),
        outcome=ending.outcome,
        digest=ending.digest,
        summary=summary[: alive[-1] + 1],
        seen=seen and seen[: alive[-1] + 1],
        game_checksum=checksum if len(checksum) == _CHECKSUM_DIGITS else "",
        harms=recording.combat.harms if recording.combat else (),
    )


def _contender(seat: SeatRecord) -> Contender:
    names = {as_vector(made.parameters): made.strategy for made in seat.decisions if made.strategy}
    own_name = "" if seat.style == UNSTEERED else seat.style
    vectors = [(frame, as_vector(strategy)) for frame, strategy in seat.strategies]
    periods = [
        StrategyPeriod(next(same)[0], vector, names.get(vector, own_name))
        for vector, same in groupby(vectors, itemgetter(1))
    ]
    likes_types_from = [
        frame
        for frame, strategy in seat.strategies
        if any(value and is_liking(name) for name, value in strategy.items())
    ]
    # A vector has no place for such an opening, and the rest of the strategy must not get the credit for it.
    if likes_types_from and likes_types_from[0] <= LATEST_FIRST_FRAME:
        periods = []
    facts = seat.name, seat.policy, seat.style, seat.play_style
    return Contender(*facts, periods, seat.faction.lower(), bool(likes_types_from))


def _cache_entry(content: bytes, cache: Path) -> Path:
    """A strategy is kept as a vector, so the number of parameters is a part of the name too."""
    return (
        cache
        / f"{hashlib.sha256(content).hexdigest()[:32]}.{summaries.VERSION}.{_CACHE_VERSION}.{len(PARAMETERS)}"
    )


def _write_cached(entry: Path, match: TrainingMatch) -> None:
    record = {
        "arena": match.arena.packed,
        "seed": match.seed,
        "sides": [vars(side) for side in match.sides],
        "outcome": match.outcome,
        "digest": match.digest,
        "game_checksum": match.game_checksum,
        "harms": match.harms,
        "summary": _packed(match.summary),
        "seen": match.seen and _packed(match.seen),
    }
    try:
        entry.parent.mkdir(parents=True, exist_ok=True)
        # A torn entry fails its checksum and is made again.
        entry.write_bytes(zstandard.ZstdCompressor(1, write_checksum=True).compress(msgpack.packb(record)))
    except OSError as error:
        raise cannot_write(entry, error) from error


def _read_cached(entry: Path, name: str) -> TrainingMatch | None:
    with suppress(OSError, zstandard.ZstdError, ValueError, TypeError, KeyError, MemoryError):
        record = msgpack.unpackb(zstandard.decompress(entry.read_bytes()), use_list=False)
        ours, theirs = (
            Contender(**side | {"periods": [StrategyPeriod(*period) for period in side["periods"]]})
            for side in record["sides"]
        )
        return TrainingMatch(
            name=name,
            arena=unpack_arena(record["arena"]),
            seed=record["seed"],
            sides=(ours, theirs),
            outcome=Outcome(record["outcome"]),
            digest=record["digest"],
            game_checksum=record["game_checksum"],
            harms=[Harm(*each) for each in record["harms"]],
            summary=_unpacked(record["summary"]),
            seen=record["seen"] and _unpacked(record["seen"]),
        )
    return None


def _packed(summary: Summary) -> list[Any]:
    arrays = (getattr(summary, field.name) for field in fields(Summary))
    return [(array.dtype.str, array.shape, array.tobytes()) for array in arrays]


def _unpacked(packed: list[Any]) -> Summary:
    return Summary(*(np.frombuffer(data, kind).reshape(shape) for kind, shape, data in packed))
