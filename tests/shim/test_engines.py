"""The shim on each engine's table of callbacks."""

from contextlib import closing

import pytest

from tests.shim.driver import MINE, PATIENT, FakeEngine, ScriptedService

pytestmark = pytest.mark.shim


def conversation(products, errors, version):
    """What the planner orders and the service hears in the first ten seconds."""
    with closing(FakeEngine(products, errors)) as engine, closing(ScriptedService()) as service:
        engine.tell("version", version)
        engine.place(12, MINE, 1, 1800, 700, health=0.5)
        engine.join(service=service.address, wait_ms=PATIENT, seed=1)
        engine.run(300)
        heard = [service.expect("hello", 0)]
        service.welcome()
        for frame in (0, 127, 254):
            heard.append(service.expect("observation", frame))
            service.reply(frame, PLANNED_ECONOMY=1, SQUAD_SHARE=1)
        return heard[0].pop("builds")["engine_name"], heard, engine.orders()


@pytest.mark.parametrize("version", ["2025.04.10 (Headless)", "2025.01.6-12-gabcdef0 master"])
def test_the_bot_sees_and_does_on_recoil_what_it_does_on_spring(products, tmp_path, version):
    _, *on_spring = conversation(products, tmp_path / "spring.txt", "106.0 (Headless)")
    name, *on_recoil = conversation(products, tmp_path / "recoil.txt", version)
    assert name == f"Recoil {version.split()[0]}"
    assert on_recoil == on_spring
    assert all(on_recoil)


@pytest.mark.parametrize("version", ["2031.02.1", "2025.041", "105.1.1-2590-gb9462a0", "1060"])
def test_an_unknown_engine_is_refused_before_the_match(engine, version):
    engine.tell("version", version, "(Headless)")
    engine.join(service="none", seed=1)
    engine.run(60)
    (failure,) = engine.log()
    assert failure.startswith(f"failure: this engine has the version {version}, and")
    assert "It knows Debian's Spring 106, and Recoil 2025.01" in failure
