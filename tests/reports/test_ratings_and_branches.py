"""What `report` and `export` make of the folders of `rate` and `branch`."""

import pandas as pd
import pytest

import spring_cbr
from bridge.reports.sources import find_source
from tests.formats.test_result_versions import RESULTS_V1
from tests.reports.conftest import MARKUP


@pytest.mark.browser
def test_a_cell_of_the_table_of_pairs_opens_its_matches(show, ratings):
    page = show(ratings)
    assert page.texts("#pairs tbody th") == ["1aai", f"2{MARKUP}", "3rush"]
    assert page.texts("#pairs .clear") == ["100%", "0%", "0%", "100%", "100%", "0%"]
    assert page.texts("#circles li") == [
        f"{MARKUP} beats rush, which beats aai, which beats {MARKUP}. This is clear."
    ]
    assert len(page.texts("#ladder circle")) == 3
    page.find("#pairs tbody tr:nth-child(3) td:nth-child(3) button").click()
    assert page.texts("#matches td:nth-child(3)") == [MARKUP] * 12
    next(
        each for each in page.browser.find_elements("css selector", "#matches a") if each.is_displayed()
    ).click()
    page.wait(lambda: page.texts("#back"))


def test_ratings_are_exported(cli, ratings, tmp_path):
    cli("export", ratings, "--out", tmp_path / "r.csv")
    assert pd.read_csv(tmp_path / "r.csv")["games"].tolist() == [24] * 3
    assert pd.read_csv(tmp_path / "r.circles.csv")["beats"].tolist() == ["rush", "aai", MARKUP]


def test_a_damaged_file_names_its_command(cli, ratings):
    (ratings / "ratings.json").write_text('{"version": 1, "players": [{}]}')
    assert "Run `spring-cbr rate` again" in cli("report", ratings, status=2).stderr


def test_a_folder_with_two_results_asks_which(ratings):
    (ratings / "branches.json").touch()
    with pytest.raises(spring_cbr.UserError, match=r"holds branches\.json and ratings\.json"):
        find_source(ratings)


def test_shipped_stands_for_the_bundled_case_base(cli, tmp_path):
    cli("export", "shipped", "--table", "cases")
    assert len(pd.read_parquet(tmp_path / "shipped.parquet")) == len(spring_cbr.load_casebase().cases())


@pytest.mark.browser
@pytest.mark.engine
def test_the_fan_starts_at_the_branch_and_leads_to_the_replays(show, tmp_path):
    spring_cbr.play(seed=1, max_minutes=2, record=tmp_path / "m.cbr")
    spring_cbr.branch(
        tmp_path / "m.cbr", at=1, policies=["pooled", "none"], games=2, out=tmp_path / "what-if"
    )
    page = show(tmp_path / "what-if")
    assert page.find("h1").text == "From 1:03, pooled met its goal in 0 of 2 matches"
    assert page.texts("#fan h3") == ["pooled: 0 of 2", "none: 0 of 2"]
    assert (
        page.texts("#fan .choices li")[-1]
        == "2 of 2: takes over with the parameters that the match began with"
    )
    assert "rush with" in page.texts("#fan .choices li")[0]
    shapes = "return [...document.querySelectorAll(arguments[0])].map(each => each.getAttribute('d'))"
    trunk, fan = page.run(shapes, "#fan .neutral")[0], page.run(shapes, "#fan .faint")
    assert len(fan) == 4 > 1 + fan.count(fan[0])
    assert {line[1:].split("L")[0] for line in fan} == {trunk.split("L")[-1]}
    page.browser.get(page.run("return new URL(document.querySelector('#fan a').href.baseVal, location).href"))
    page.wait(lambda: page.texts("#back"))
    assert "from 1:03, with the match's own random numbers" in page.texts("#facts dd")
    assert page.run("return document.querySelectorAll('#curve .moment').length") == 1


@pytest.mark.browser
def test_a_comparison_has_a_page(show):
    page = show(RESULTS_V1 / "comparison.json")
    assert page.find("h1").text == "Divide and Lakes"
    assert page.texts("#per_match td")[0] == "mine"
