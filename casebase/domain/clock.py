"""Game time."""

FRAMES_PER_MINUTE = 30 * 60
OBSERVATION_INTERVAL = 127


def minutes(frames: float) -> float:
    return frames / FRAMES_PER_MINUTE


def clock_time(frames: int) -> str:
    return "{}:{:02}".format(*divmod(frames // 30, 60))
