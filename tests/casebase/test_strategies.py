import hashlib
import json
import random

import pytest

from bridge.engine.system import SPRING_DATA
from casebase.domain.errors import UserError
from casebase.domain.parameters import DEFAULT_STRATEGY, PARAMETERS, clamped
from casebase.formats.inputs import read_text
from casebase.paper.draws import AAI_DRAWS, WIDE_DRAWS
from casebase.strategies.aai_config import read_aai_config
from casebase.strategies.files import read_strategy, strategy_template
from casebase.strategies.styles import ARMIES, STYLES, read_styles

SHIPPED = SPRING_DATA / "AI/Skirmish/AAI/0.9/cfg/mod"


@pytest.fixture
def saved(tmp_path):
    def save(text, encoding="utf-8"):
        (path := tmp_path / "typed").write_bytes(text.encode(encoding))
        return path

    return save


@pytest.mark.parametrize(
    "text",
    [
        "MAX_SCOUTS = 3\nAIRCRAFT_RATIO = 0.25\n",
        "\ufeff# mine\r\n[strategy]\r\nmax_scouts = 3 # few\r\n\r\naircraft_ratio = 0,25\r\n",
        '{"MAX_SCOUTS": 3, "AIRCRAFT_RATIO": 0.25}',
        '{"parameters": {\n "Max_Scouts":\n  3.0,\n /* air */ "AIRCRAFT_RATIO": "0,25", // a quarter\n}}',
        "MAX_SCOUTS\t3\nAIRCRAFT_RATIO .25 ; a quarter",
        "max scouts: 3\naircraft-ratio: 2.5e-1",
        "MAX_SCOUTS=3; AIRCRAFT_RATIO=0.25;",
        "[AAI]\n{\n  max_scouts=3;;aircraft_ratio=0,25; // air\n}",
        "{MAX_SCOUTS 3; /* few */ AIRCRAFT_RATIO .25}",
        "; MAX_STORAGE=2; MAX_DEFENCES=1;\nMAX_SCOUTS=3; AIRCRAFT_RATIO=.25; both lowered; MAX_DEFENCES=1",
        "MAX_SCOUTS = 3 ; was 4\nAIRCRAFT_RATIO = .25 ; MAX = 1\n",
        "MAX_SCOUTS = 3 ; MAX_SCOUTS = 4 was too many\nAIRCRAFT_RATIO = .25 ; aircraft ratio: low /* sic\n",
        'strategy.MAX_SCOUTS = 0x3\nair = { AIRCRAFT_RATIO = """0.25""" }',
    ],
)
def test_every_form_gives_the_same_strategy(saved, text):
    assert read_strategy(saved(text)) == {"MAX_SCOUTS": 3, "AIRCRAFT_RATIO": 0.25}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("MAX_SCOUT = 3", "nearest valid name is MAX_SCOUTS"),
        ("AIRCRAFT_RATE 4", "nearest valid name is AIRCRAFT_RATIO"),
        ("MAX_BUILDERS 30", "never uses it.*MAX_BUILDERS_PER_TYPE"),
        ("X_SPACE 3", "--aai-config"),
        ("START_UNITS armcom", "--aai-config"),
        ("MAX_SCOUTS = 11", "from 1 to 10"),
        ("MAX_SCOUTS = 2.5", "a whole number"),
        ("AIRCRAFT_RATIO = nan", "from 0 to 1"),
        ("HEALTH_PER_BOMBER = 1,500", r"1500 or 1\.500"),
        ("MAX_STORAGE = 2", "set twice"),
        ("???", "cannot read"),
        ("/* never closed\nMAX_SCOUTS = 3", "cannot read"),
        ("MAX_SCOUTS=3; max_defenses=2;", "nearest valid name is MAX_DEFENCES"),
        ("MAX_SCOUTS=3; TOWERS=2;", "'TOWERS' is not a parameter"),
        ("MAX_SCOUTS=3; MAX_DEFENCES=many;", "a whole number"),
        ("MAX_SCOUTS=3; MAX_DEFENCES=;", "a whole number"),
        ("MAX_SCOUTS=3; MAX_DEFENCES=2 ARMY_LIMIT=9", "a whole number"),
        ("[MAX_SCOUTS=3]", "cannot read"),
        ("MAX_SCOUTS = true", "a whole number"),
    ],
)
def test_a_bad_line_is_named_with_its_remedy(saved, line, message):
    with pytest.raises(UserError, match=f"line 3: .*{message}"):
        read_strategy(saved(f"# a comment\nMAX_STORAGE = 1\n{line}\n"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_every_usual_encoding_gives_the_same_text(saved, encoding):
    assert read_text(saved("Éclair, 5 €", encoding), "table") == "Éclair, 5 €"


def test_a_file_in_a_western_code_page_is_read_but_its_dash_is_not_dropped(saved):
    assert read_strategy(saved("# für Späher\nMAX_SCOUTS\xa0=\xa03", "cp1252")) == {"MAX_SCOUTS": 3}
    with pytest.raises(UserError, match=r"line 1: PREFER_BOTS is .\u20130.5"):
        read_strategy(saved("PREFER_BOTS = \u20130.5", "cp1252"))


def test_json_may_not_repeat_a_name(saved):
    with pytest.raises(UserError, match="line 2: MAX_SCOUTS is set twice"):
        read_strategy(saved('{"MAX_SCOUTS": 3,\n"MAX_SCOUTS": 4}'))


def test_the_first_pool_of_styles_never_changes():
    pool = [
        (name, style.play_style, style.held_out, style.parameters) for name, style in read_styles(1).items()
    ]
    digest = hashlib.sha256(json.dumps(pool, sort_keys=True).encode()).hexdigest()
    assert digest == "7f7c045b77e5214d9af2bc9f4fffc1ac2d3ed98a96824f62f4b4b10370d1cb5b"


def test_the_template_is_the_default_strategy(saved):
    assert read_strategy(saved(strategy_template())) == DEFAULT_STRATEGY


def test_named_and_random_strategies_are_within_range():
    drawn = [draws.strategy(random.Random(seed)) for seed in range(300) for draws in (AAI_DRAWS, WIDE_DRAWS)]
    for strategy in [*drawn, *ARMIES.values(), *(style.parameters for style in STYLES.values())]:
        assert clamped(strategy) == strategy
    assert {strategy["MAX_SCOUTS"] for strategy in drawn} == set(range(1, 11))


def test_a_configuration_is_cleaned_for_aai(saved):
    text = "\ufeffsides = 1 # one\r\nStart_Units king\r\nscout_speed 95,5\r\n"
    assert read_aai_config(saved(text)) == "SIDES 1\nSTART_UNITS king\nSCOUT_SPEED 95.5\nSIDE_NAMES Side1\n"


def test_a_semicolon_in_a_configuration_ends_a_setting_or_begins_a_comment(saved):
    text = "SIDES=1; START_UNITS=king; max_scouts 3; was 4\n; MAX_STORAGE=2;\nSCOUTS flea ; scouts are cheap"
    cleaned = "SIDES 1\nSTART_UNITS king\nMAX_SCOUTS 3\nSCOUTS flea\nSIDE_NAMES Side1\n"
    assert read_aai_config(saved(text)) == cleaned


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("SIDES 2\nSTART_UNITS king", "START_UNITS needs that many"),
        ("SIDES 1\nSTART_UNIT king", "line 2.*nearest is START_UNITS"),
        ("SIDES=1; START_UNIT=king;", "line 1.*nearest is START_UNITS"),
        ("MAX_SCOUTS many", "line 1.*whole number"),
        ("SCOUTS " + "x" * 3000, "Shorten"),
    ],
)
def test_a_configuration_that_would_crash_aai_is_refused(saved, text, message):
    with pytest.raises(UserError, match=message):
        read_aai_config(saved(text))


@pytest.mark.engine
def test_the_defaults_are_those_that_aai_ships_for_balanced_annihilation():
    lines = [line.split() for line in read_aai_config(SHIPPED / "BA.cfg").splitlines()]
    shipped = {name: float(values[0]) for name, *values in lines if name in PARAMETERS}
    assert len(shipped) == 10
    assert shipped.items() <= DEFAULT_STRATEGY.items()
