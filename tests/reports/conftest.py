import io
import json
from dataclasses import replace

import numpy as np
import pytest
from selenium.webdriver.support.wait import WebDriverWait

from bridge.experiments import scoring
from bridge.experiments.rate import tallies
from bridge.experiments.result_file import result_fields, write_result
from bridge.experiments.results import EvaluationResult, RatingResult
from bridge.experiments.table import MatchRow
from bridge.match.spec import Scenario, duel
from bridge.mock.engine import play_mock_match
from bridge.reports.reports import write_report
from bridge.reports.sources import find_source
from casebase.domain.observations import UNIT, Observations
from casebase.domain.outcomes import Outcome
from casebase.domain.recording import Decision, Review
from casebase.features.situations import TRAIT_NAMES
from casebase.formats.casebase_file import load_casebase, save_casebase
from casebase.formats.recording.reader import parse_recording
from casebase.formats.recording.writer import write_recording
from casebase.models.opponent_model import ANCHOR_MINUTES, OpponentModel
from scripts.screenshot import chromium
from tests.seats import under, with_our

PAGE = "a #1 100%.html"  # a link must escape it
MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="session")
def casebase_folder(mock_casebase, tmp_path_factory):
    """The mock case base, with an opponent model that takes raiders for `rush` and mines for `turtle`."""
    weights = np.zeros((len(ANCHOR_MINUTES), len(TRAIT_NAMES) + 1, 3))
    weights[:, TRAIT_NAMES.index("raiders"), 0] = weights[:, TRAIT_NAMES.index("mines"), 2] = 3
    model = OpponentModel(["rush", "air", "turtle"], ["aggressive", "aggressive", "defensive"], weights)
    recognition = [{"minute": m, "games": 20, "strategy": 0.5, "play_style": 0.75} for m in ANCHOR_MINUTES]
    plain, folder = load_casebase(mock_casebase), tmp_path_factory.mktemp("modelled")
    # A situation has a column for each of the model's strategies.
    situations = np.pad(plain.pooled_cases.situations, [(0, 0), (0, 3)])
    effects = np.pad(plain.pooled_cases.effects, [(0, 0), (0, 3), (0, 0)])
    pooled_cases = replace(plain.pooled_cases, situations=situations, effects=effects)
    measures = plain.measures | {"opponent": recognition}
    save_casebase(
        replace(plain, opponents=model, pooled_cases=pooled_cases, measures=measures, sight=None), folder
    )
    return folder


@pytest.fixture(scope="session")
def casebase(casebase_folder):
    return load_casebase(casebase_folder)


@pytest.fixture(scope="session")
def played(mock_casebase):
    """The result and the recording of a mock match under the paper's policy."""
    spec = duel(1000, Scenario(max_minutes=10), under("paper", casebase=mock_casebase))
    result = play_mock_match(spec, stream := io.BytesIO())
    return result, with_our(parse_recording(stream.getvalue()), reviews=[Review(0, {"a": 0.5}, "a")])


@pytest.fixture(scope="session")
def recording(played):
    return played[1]


@pytest.fixture(scope="session")
def crowded(recording):
    """Makes a 45-minute match in which `count` units move up to `stride` squares at random."""

    def make(count, stride):
        random, steps = np.random.default_rng(0), 638
        units = np.zeros((steps, count), UNIT)
        units["id"], units["side"], units["built"], units["health"] = (
            range(count),
            np.arange(count) % 2,
            1,
            80,
        )
        units["type"] = random.integers(1, len(recording.arena.unit_types) + 1, count)
        for axis in "xz":
            moves = random.integers(-stride, stride + 1, (steps, count))
            units[axis] = (random.integers(512, size=count) + moves.cumsum(axis=0)) % 512
        income = np.ones((steps, 2, 2), np.float32)
        seen = Observations(127 * np.arange(steps), np.full(steps, count), units.ravel(), income)
        return with_our(replace(recording, observations=seen), decisions=[])

    return make


@pytest.fixture(scope="session")
def renamed(recording):
    """Makes the recording with `text` in every place that holds a name."""

    def make(text):
        kinds = tuple(replace(kind, title=text) for kind in recording.arena.unit_types)
        case = {"game": text, "side": 0, "frame": 0, "weight": 1.0, "outcome": text}
        made = replace(recording.decisions[0], reason=text, changed={text: -1.0}, cases=[case])
        return replace(
            recording,
            arena=replace(recording.arena, game=text, map=text, unit_types=kinds),
            seats=(
                replace(recording.ours, policy=text, decisions=[made]),
                replace(recording.theirs, name=text),
            ),
        )

    return make


@pytest.fixture(scope="session")
def decided(recording):
    """A win at frame 200, when the enemy's commander dies in the middle of the map."""
    arena = replace(recording.arena, width=4096, height=4096)

    def field(frame, health, x):
        units = [(1, arena.commanders[0], 0, 100, 1, 50, 50), (2, arena.commanders[0], 1, health, 1, x, 256)]
        return Observations.single(frame, np.array(units, UNIT), np.zeros(4, np.float32))

    seen = Observations.joined([field(0, 100, 100), field(127, 5, 200)])
    ending = replace(recording.ending, outcome=Outcome.WIN, frames=200)
    won = replace(recording, arena=arena, observations=seen, ending=ending, last=field(201, 0, 256))
    return with_our(won, decisions=[])


@pytest.fixture(scope="session")
def ordered(recording):
    """Makes a match from our decisions and units. Decisions are (step, name, changed parameters).

    A unit is (id, type's name, its steps) and then, unless it is ours and finished, both its side and `built`.
    """
    traits = {
        "Walker": ("raider", "bot"),
        "Buggy": ("raider", "vehicle"),
        "Gun": ("artillery", "vehicle"),
        "Plane": ("bomber", "air"),
        "Lifter": ("transport", "air"),
    }
    known = recording.arena.unit_types
    added = {
        name: replace(known[0], id=id, name=name, title=name, role=role, motion=motion, builds=())
        for id, (name, (role, motion)) in enumerate(traits.items(), len(known) + 1)
    }
    arena = replace(recording.arena, unit_types=(*known, *added.values()), width=4096, height=4096)

    def field(step, units):
        rows = [
            (id, added[name].id, side, 100, built, 256, 256)
            for id, name, steps, side, built in ((*unit, 0, 1)[:5] for unit in units)
            if step in steps
        ]
        return Observations.single(127 * step, np.array(rows, UNIT), np.zeros(4, np.float32))

    def make(decisions, units=()):
        made, strategy = [], {}
        for step, name, changed in decisions:
            strategy = strategy | changed
            made.append(Decision(127 * step, 0, None, strategy, changed, f"at step {step}", [], name))
        seen = Observations.joined([field(step, units) for step in range(10)])
        return with_our(replace(recording, arena=arena, observations=seen, last=None), decisions=made)

    return make


@pytest.fixture
def store(save):
    """Puts a recording into an evaluation's folder, as that of the first policy's match with this number."""

    def write(folder, recording, number, identity="abc"):
        ending = replace(recording.ending, digest=f"{number:032}")
        name = f"{number // 2}-{number % 2}-{identity}.cbr"
        return save(replace(recording, ending=ending), folder / "recordings" / name)

    return write


@pytest.fixture
def save(tmp_path):
    """Writes a recording into the test's folder."""

    def write(recording, name="match.cbr"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        with path.open("wb") as stream:
            write_recording(stream, recording)
        return path

    return write


@pytest.fixture
def evaluation(tmp_path):
    """Makes an evaluation's folder, from the number of matches in 20 that each policy won."""

    def make(wins, ties=False, stopped_early=False, fields=lambda number: {}, version=2):
        def match(policy, number):
            won = number < wins[policy]
            held = (30.0 if won else 10.0) if ties else None
            facts = (policy, number // 2, number % 2, "aai", "win" if won else "loss", 9000, won, held)
            return MatchRow(*facts, 40, False, f"{number:032}", level_minutes=held and held - 4)

        matches = [match(policy, number) for policy in wins for number in range(20)]
        scores = scoring.policy_scores(matches, 45)
        result = EvaluationResult(
            **{
                "goal": "tie" if ties else "win",
                "target": 0.0,
                "opponent": "aai",
                "game": "Game",
                "map": "Map",
            },
            **{"games": 20, "achieved": scores[0].achieved, "interval": scores[0].interval},
            max_minutes=45.0,
            stopped_early=stopped_early,
            policies=scores,
            differences=scoring.differences(matches, 45),
            matches=matches,
        )
        (folder := tmp_path / "trial").mkdir(exist_ok=True)
        stored = result_fields(result)
        if version == 1:
            stored = {"version": 1, "goal": result.goal} | {
                key: stored[key] for key in stored.keys() - {"version", "kind"}
            }
        stored["matches"] = [row | fields(number % 20) for number, row in enumerate(stored["matches"])]
        (folder / "evaluation.json").write_text(json.dumps(stored))
        return folder

    return make


@pytest.fixture
def ratings(tmp_path, recording, save):
    """Each of three players wins six rounds against the next."""
    names, folder = ["aai", MARKUP, "rush"], tmp_path / "ladder"
    matches = [
        MatchRow(
            names[i],
            seed,
            team,
            names[i - 2],
            "win",
            900,
            digest=f"{i}{seed}{team}",
            recording="0.cbr",
            map="Map",
        )
        for i in range(3)
        for seed in range(6)
        for team in range(2)
    ]
    save(replace(recording, ending=replace(recording.ending, digest="100")), folder / "0.cbr")
    players = tallies.ladder(names, matches)
    pairs = tallies.meetings(players, matches)
    tallied = {
        "players": players,
        "pairs": pairs,
        "circles": tallies.circles(pairs),
        "games": 36,
        "failures": 0,
    }
    result = RatingResult(game="Game", maps=["Map"], max_minutes=45, matches=matches, **tallied)
    write_result(folder / "ratings.json", result, print)
    return folder


@pytest.fixture(scope="module")
def browser():
    with chromium(1366, 900) as opened:
        yield opened


class Page:
    def __init__(self, browser):
        self.browser, self.run = browser, browser.execute_script

    def find(self, selector):
        return self.browser.find_element("css selector", selector)

    def texts(self, selector):
        shown = "[...document.querySelectorAll(arguments[0])].filter(node => node.checkVisibility())"
        return self.run(f"return {shown}.map(node => node.textContent)", selector)

    def wait(self, condition):
        WebDriverWait(self.browser, 60, 0.02).until(lambda _: condition())

    def scrub(self, frame):
        script = "arguments[0].value = arguments[1]; arguments[0].dispatchEvent(new Event('input'))"
        self.run(script, self.find("#scrubber"), int(frame))

    def frame(self):
        return int(self.find("#scrubber").get_property("value"))

    def colour_at(self, across, down):
        script = """const [map, x, y] = arguments;
            return [...map.getContext('2d').getImageData(x * map.width, y * map.height, 1, 1).data]"""
        return self.run(script, self.find("#map"), across, down)[:3]


@pytest.fixture
def show(browser, casebase_folder, tmp_path):
    def open_page(path, fragment=""):
        write_report(find_source(path), out := tmp_path / PAGE, casebase_folder)
        browser.get(out.as_uri() + fragment)
        page = Page(browser)
        page.wait(lambda: page.run("return !document.body.ariaBusy"))
        assert page.run("return performance.getEntriesByType('resource').length") == 0
        assert page.run("return document.body.scrollWidth <= innerWidth")
        return page

    yield open_page
    assert browser.get_log("browser") == []
