import pandas as pd
import pytest

import spring_cbr
from bridge.engine.engines import chosen_engine
from casebase.domain.clock import FRAMES_PER_MINUTE
from scripts.results.measuring import RESULTS, options_of
from scripts.results.studies import STUDIES, opponent_named
from scripts.results.tables import PAGE, with_tables
from scripts.results.trainings import SHIPPED, Site

PUBLISHED_ENGINE = "eeb979ef1a5a3340"  # Debian 12's, on x86-64


def needs_only_the_clone(options):
    """A series' match needs its memory."""
    return not {"game", "series", "engine"} & {*options} and options.get("casebase", "slagfront") in SHIPPED


def shortest_matches():
    """One for each arm that needs nothing but the clone. A held match needs some minutes to show its rule."""
    table = pd.read_csv(RESULTS).sort_values("frames", kind="stable")
    for name, study in STUDIES.items():
        for arm in study.arms:
            rows = table[(table["study"] == name) & (table["arm"] == arm.label)]
            for row in rows[
                rows["tie_minutes"].isna() | (rows["frames"] > 8 * FRAMES_PER_MINUTE)
            ].itertuples():
                if needs_only_the_clone(study.options | study.settings[row.setting] | arm.options):
                    yield pytest.param(study, arm, row, id=f"{name}, {arm.label}")
                    break


@pytest.mark.engine
@pytest.mark.debians_spring
@pytest.mark.parametrize(("study", "arm", "row"), list(shortest_matches()))
def test_a_published_match_replays(study, arm, row, tmp_path):
    options = options_of(study, arm, row.setting, Site(tmp_path, None, None))
    if options.pop("opponents", None):
        options["opponent"] = opponent_named(row.opponent)
    if options.pop("maps", None):
        options["map"] = row.map
    result = spring_cbr.play(seed=row.seed, team=row.team, **options)
    if result.digest != row.digest and chosen_engine().build != PUBLISHED_ENGINE:
        assert result.reproducible
        assert not result.outcome.is_failure
        pytest.skip(
            f"the published digests are of the engine build {PUBLISHED_ENGINE}, and this is {chosen_engine().build}"
        )
    assert (result.outcome, result.digest) == (row.outcome, row.digest), (
        "Play has changed, so docs/results.md describes other code. Measure its figures again."
    )


def test_the_tables_are_those_of_the_published_matches():
    page = PAGE.read_text()
    assert "<!-- table: " in page
    assert with_tables(page, pd.read_csv(RESULTS)) == page
