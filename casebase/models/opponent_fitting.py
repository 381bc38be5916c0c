"""Learns the opponent model from games against named opponents, and measures it on held-out games."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from casebase.domain.clock import FRAMES_PER_MINUTE
from casebase.features.conduct import TRAIT_NAMES
from casebase.formats.intake import Game
from casebase.models.fitness_fitting import FOLDS
from casebase.models.opponent_model import ANCHOR_MINUTES, Floats, OpponentModel, anchor_of
from casebase.strategies.styles import STYLES

_FEWEST_GAMES = 10
_PLAIN = "unsteered"  # AAI with default or random numbers; both build a little of everything

Traits = Mapping[Game, Floats]


def _label(game: Game) -> str | None:
    name = game.setup.opponent
    return _PLAIN if name in ("aai", "random") else name if name in STYLES else None


def fit_opponent_model(games: Sequence[Game], traits: Traits) -> OpponentModel:
    tally = Counter(filter(None, map(_label, games)))
    names = sorted(name for name, count in tally.items() if count >= _FEWEST_GAMES)
    if len(names) < 2:
        return OpponentModel([], [], np.zeros((len(ANCHOR_MINUTES), len(TRAIT_NAMES) + 1, 0)))

    from sklearn.linear_model import LogisticRegression

    known = [game for game in games if _label(game) in names]
    rows = np.concatenate([traits[game][::7, 1] for game in known])
    anchors = np.concatenate([anchor_of(game.summary.frames[::7]) for game in known])
    labels = np.concatenate(
        [np.full(len(traits[game][::7]), names.index(str(_label(game)))) for game in known]
    )
    weights = np.zeros((len(ANCHOR_MINUTES), len(TRAIT_NAMES) + 1, len(names)))
    for anchor in range(len(ANCHOR_MINUTES)):
        chosen = anchors == anchor
        if len(set(labels[chosen])) < len(names):
            weights[anchor] = weights[anchor - 1]
            continue
        model = LogisticRegression(C=3, class_weight="balanced", solver="newton-cholesky")
        model.fit(rows[chosen], labels[chosen])
        # With two classes there is one row, which scores the second against the first.
        weights[anchor, :, -len(model.coef_) :] = np.vstack([model.coef_.T, model.intercept_])
    return OpponentModel(
        names, [STYLES[name].play_style if name in STYLES else "balanced" for name in names], weights
    )


def held_out_recognition(games: Sequence[Game], traits: Traits) -> list[dict[str, float]]:
    """For each anchor minute: how often a pool opponent's strategy and play style are named, by game folds.

    A match that has ended by then is judged by its last observation.
    """
    hits = []
    for fold in range(FOLDS):
        model = fit_opponent_model(
            [game for index, game in enumerate(games) if index % FOLDS != fold], traits
        )
        for game in games[fold::FOLDS]:
            if (name := game.setup.opponent) not in model.strategies:
                continue
            frames = game.summary.frames
            steps = np.searchsorted(frames, np.array(ANCHOR_MINUTES) * FRAMES_PER_MINUTE, "right") - 1
            memberships = model.memberships(frames[steps], traits[game][steps, 1])
            styles = model.by_play_style(memberships)
            named_style = np.array(list(styles))[np.argmax(list(styles.values()), axis=0)]
            hits.append(
                [
                    memberships.argmax(axis=1) == model.strategies.index(name),
                    named_style == STYLES[name].play_style,
                ]
            )
    if not hits:
        return []
    return [
        {"minute": minute, "games": len(hits), "strategy": strategy, "play_style": style}
        for minute, strategy, style in zip(
            ANCHOR_MINUTES, *np.mean(hits, axis=0).round(4).tolist(), strict=True
        )
    ]
