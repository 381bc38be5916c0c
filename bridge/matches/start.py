"""The start script of one match."""

import hashlib

from bridge.content.overlay import OVERLAY_NAME
from bridge.content.stage import Stage
from bridge.engine.plugin import BOT_FOLDER, BOT_NAME
from bridge.engine.sandbox import HERE
from bridge.engine.script import is_key, is_safe, start_script
from bridge.matches.spec import MatchSpec
from casebase.domain.parameters import Strategy

UNLIMITED_SPEED = 100_000
# Orders that travel through the engine's server land later the faster it runs. At this speed it is a few frames.
FAIR_SPEED = 20
SERVICE_WAIT_MS = 30_000
_COLOURS = ("0.0 0.45 0.7", "0.9 0.4 0.0")


def match_script(spec: MatchSpec, stage: Stage, address: str, *, quit_at_end: bool = False) -> str:
    opponent, other_team = spec.opponent, 1 - spec.team
    speed = spec.speed or (1 if opponent.human else UNLIMITED_SPEED if opponent.is_aai else FAIR_SPEED)
    options: dict[str, object] = {
        key.lower(): value for key, value in stage.options.items() if is_key(key) and is_safe(value)
    }
    options |= {"cbr_seed": spec.draw("game"), "cbr_last_frame": spec.field.last_frame}
    options.setdefault("maxunits", 500)
    if spec.speed or not opponent.human:  # otherwise the player may change the speed
        options |= {"minspeed": speed, "maxspeed": speed}
    if quit_at_end:
        options["cbr_quit"] = 1
    game: dict[str, object] = {
        "GameType": OVERLAY_NAME,
        "MapName": stage.map,
        # The engine reads these bytes only when spaces separate them.
        "GameID": hashlib.sha256(str(spec.seed).encode()).digest()[:16].hex(" "),
        "IsHost": 1,
        "OnlyLocal": 1,
        "MyPlayerName": "Player",
        "GameStartDelay": 0,
        "RecordDemo": 0,
        "StartPosType": 3,
        "MODOPTIONS": options,
        "PLAYER0": {"Name": "Player", **({"Team": other_team} if opponent.human else {"Spectator": 1})},
    }
    for team, (x, z) in enumerate(stage.starts):
        colour = _COLOURS[team != spec.team]
        game[f"TEAM{team}"] = {
            "TeamLeader": 0,
            "AllyTeam": team,
            "StartPosX": x,
            "StartPosZ": z,
            "RgbColor": colour,
        }
        game[f"ALLYTEAM{team}"] = {"NumAllies": 0}

    bots = {spec.team: _our_bot(spec, "player", spec.player.parameters, address if spec.service else "none")}
    if opponent.is_aai:
        bots[other_team] = _our_bot(spec, "opponent", opponent.parameters, "none")
    elif opponent.human:
        bots[spec.team]["Name"] = BOT_NAME
    else:
        bots[other_team] = {"ShortName": opponent.name, "Version": opponent.bot_version}
    for index, team in enumerate(sorted(bots)):
        game[f"AI{index}"] = {"Team": team, "Host": 0, **bots[team]}
    return start_script({"GAME": game})


def _our_bot(spec: MatchSpec, role: str, parameters: Strategy, address: str) -> dict[str, object]:
    options = {
        "service": address,
        "wait_ms": 0 if spec.opponent.human else SERVICE_WAIT_MS,
        "orders": "lockstep" if spec.opponent.is_aai else "engine",
        "seed": spec.draw(role),
        "analysis": f"{HERE}/analysis",
        "parameters": " ".join(f"{name}:{value}" for name, value in parameters.items()),
        "config": f"{HERE}/aai.cfg" if spec.field.aai_config else "",
    }
    given = {key: value for key, value in options.items() if value != ""}
    return {"ShortName": BOT_NAME, "Version": BOT_FOLDER.name, "OPTIONS": given}
