"""Measures how many of the matches that the bot would resign could have been won."""

import argparse
from collections import Counter
from pathlib import Path

import spring_cbr
from bridge.experiments.statistics import wilson_interval
from casebase.domain.clock import minutes
from casebase.domain.recording import Recording
from casebase.formats.recording.reader import load_recording
from casebase.policies.resignation import Resignation

_STRATEGIES = Path(__file__).parent / "results" / "opponents"
# Our seat must often lose, and in several ways.
_LOSERS = (
    "none",
    *(_STRATEGIES / f"{name}.toml" for name in ("untrained", "late-raiders", "late-artillery")),
)
_WINNERS = [_STRATEGIES / f"{name}.toml" for name in ("greedy-raiders", "early-assault", "early-long-range")]
_MAPS = ("Divide", "Steppe", "Lakes", "Citadel")
_SEED, _MINUTES, _MINUTES_TO_RECOVER = 2400, 15, 10


def resignation_frame(recording: Recording) -> int | None:
    """None too if the match was over before the resignation could take effect."""
    rule, seen = Resignation(recording.arena), recording.observations
    return next((int(seen.frames[step]) for step in range(len(seen) - 1) if rule.is_due(seen[step])), None)


def measure(folder: Path, games: int, continuations: int, jobs: int | None) -> None:
    """From each resignation, the default policy takes over and plays to win."""
    played = spring_cbr.evaluate(
        policies=_LOSERS,
        opponents=_WINNERS,
        maps=_MAPS,
        games=games,
        seed=_SEED,
        max_minutes=_MINUTES,
        out=folder,
        jobs=jobs,
    )
    resigned, winnable, outcomes = 0, 0, Counter[str]()
    for match in played.matches:
        if not (match.recording and (frame := resignation_frame(load_recording(folder / match.recording)))):
            continue
        branched = spring_cbr.branch(
            folder / match.recording,
            at=minutes(frame - 1),
            policies=["pooled"],
            sight="own",
            games=continuations,
            max_minutes=minutes(frame) + _MINUTES_TO_RECOVER,
            out=folder / "branches" / Path(match.recording).stem,
            jobs=jobs,
        )
        ends = [each.outcome for each in branched.matches]
        outcomes.update(ends)
        resigned, winnable = resigned + 1, winnable + ("win" in (match.outcome, *ends))
    losses = sum(match.outcome == "loss" for match in played.matches)
    print(
        f"{len(played.matches)} matches, {losses} lost, {resigned} resigned. Continuations: {dict(outcomes)}"
    )
    if resigned:
        print(
            "Could have been won: {}/{} ({:.1%} to {:.1%})".format(
                winnable, resigned, *wilson_interval(winnable, resigned)
            )
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="Keeps the matches, so that a run can be resumed.")
    parser.add_argument(
        "--games", type=int, default=24, help="Matches for each of our seat's four strategies."
    )
    parser.add_argument("--continuations", type=int, default=4, help="From each resignation.")
    parser.add_argument("--jobs", type=int)
    measure(**vars(parser.parse_args()))
