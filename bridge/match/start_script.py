"""The start script of one match."""

import hashlib

from bridge.content.overlay import overlay_name
from bridge.content.prepared import PreparedContent
from bridge.engine.plugin import BOT_FOLDER, BOT_NAME
from bridge.engine.sandbox import HERE
from bridge.engine.start_script import is_key, is_safe, start_script
from bridge.match.spec import Human, LuaAI, MatchSpec, OurBot, SkirmishAI
from casebase.domain.parameters import Strategy

UNLIMITED_SPEED = 100_000
# Orders that travel through the engine's server land later the faster it runs. At this speed it is a few frames.
FAIR_SPEED = 20
_WAIT_WITHOUT_LIMIT = -1  # so that neither a pause nor a slow caller changes the match
_WAIT_WITH_HUMAN = 1000  # milliseconds. Without a wait, the first frames can pass before the opening comes
_COLOURS = ("0.0 0.45 0.7", "0.9 0.4 0.0")
_PARTNERS_COLOURS = ("0.35 0.75 0.9", "0.95 0.8 0.25")


def match_script(
    spec: MatchSpec, prepared: PreparedContent, address: str, *, quit_at_end: bool = False
) -> str:
    speed = spec.speed or (1 if spec.has_window else UNLIMITED_SPEED if spec.in_lockstep else FAIR_SPEED)
    options: dict[str, object] = {
        key.lower(): value for key, value in prepared.options.items() if is_key(key) and is_safe(value)
    }
    options |= {"cbr_seed": spec.draw("game"), "cbr_last_frame": spec.scenario.last_frame}
    options.setdefault("maxunits", 500)
    if spec.speed or not spec.has_window:  # otherwise the user may change the speed
        options |= {"minspeed": speed, "maxspeed": speed}
    if quit_at_end:
        options["cbr_quit"] = 1
    game: dict[str, object] = {
        "GameType": overlay_name(prepared.game),
        "MapName": prepared.map,
        # The engine reads these bytes only when spaces separate them.
        "GameID": hashlib.sha256(str(spec.seed).encode()).digest()[:16].hex(" "),
        "IsHost": 1,
        "OnlyLocal": 1,
        "MyPlayerName": "Player",
        "GameStartDelay": 0,
        "RecordDemo": 0,
        "StartPosType": 3,
        "MODOPTIONS": options,
        "PLAYER0": {"Name": "Player", "Spectator": 1},
    }
    bots: list[dict[str, object]] = []
    for index, seat in sorted(enumerate(spec.seats), key=lambda entry: entry[1].team):
        (x, z), faction = (
            prepared.starts[seat.team],
            prepared.faction(seat.faction, spec.draw(f"faction {index}")),
        )
        colours = _COLOURS if index < 2 else _PARTNERS_COLOURS
        team = {
            "TeamLeader": 0,
            "AllyTeam": seat.ally,
            "StartPosX": x,
            "StartPosZ": z,
            "RgbColor": colours[spec.side_of(index) if spec.has_window else seat.ally],
        }
        if spec.side_of(index) and (bonus := spec.scenario.rules.opponent_bonus):
            team["Handicap"] = bonus
        game[f"TEAM{seat.team}"] = team | ({"Side": faction} if faction else {})
        game[f"ALLYTEAM{seat.ally}"] = {"NumAllies": 0}
        host: dict[str, object] = {"Team": seat.team, "Host": 0}
        match seat.controller:
            case Human():
                game["PLAYER0"] = {"Name": "Player", "Team": seat.team}
            case OurBot() as our_bot:
                bots.append(host | _our_bot(spec, index, our_bot, address))
            case SkirmishAI(name, version):
                bots.append(host | {"ShortName": name, "Version": version})
            case LuaAI(name):
                bots.append(host | {"ShortName": name, "Version": "<not-versioned>"})
    game |= {f"AI{number}": bot for number, bot in enumerate(bots)}
    return start_script({"GAME": game})


def _our_bot(spec: MatchSpec, seat: int, our_bot: OurBot, address: str) -> dict[str, object]:
    options = {
        "service": address if seat in spec.served else "none",
        "wait_ms": _WAIT_WITH_HUMAN if spec.has_human else _WAIT_WITHOUT_LIMIT,
        "orders": "lockstep" if spec.in_lockstep else "engine",
        "seed": spec.aai_seed(seat),
        "analysis": f"{HERE}/analysis",
        "parameters": _pairs(our_bot.parameters),
        "config": f"{HERE}/aai.cfg" if spec.scenario.rules.aai_config else "",
        "roles": f"{HERE}/roles.txt" if spec.scenario.rules.roles else "",
        "team_play": "off" if seat == 0 and not spec.team_play else "",
    }
    if spec.branch:
        seed = spec.branch_seed(f"seat {seat}")
        options |= {
            "branch_frame": spec.branch.frame,
            "branch_strategies": f"{HERE}/strategies{seat}.txt",
            "branch_seed": "keep" if seed is None else seed,
        }
    given = {key: value for key, value in options.items() if value != ""}
    shown = (
        {"Name": "Opponent" if spec.side_of(seat) else "Ally" if seat else BOT_NAME}
        if spec.has_window
        else {}
    )
    return {"ShortName": BOT_NAME, "Version": BOT_FOLDER.name, "OPTIONS": given, **shown}


def named_files(spec: MatchSpec) -> dict[str, str]:
    """The files that the script names, with their text."""
    roles = " ".join(f"{name} {role}" for name, role in spec.scenario.rules.roles)
    files = {"aai.cfg": spec.scenario.rules.aai_config, "roles.txt": roles}
    for seat in spec.served if spec.branch else ():
        assert spec.branch
        lines = (f"{frame} {_pairs(strategy)}\n" for frame, strategy in spec.branch.strategies(seat))
        files[f"strategies{seat}.txt"] = "".join(lines)
    return files


def _pairs(strategy: Strategy) -> str:
    return " ".join(f"{name}:{value}" for name, value in strategy.items())
