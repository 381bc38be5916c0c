"""Game time."""

FRAMES_PER_MINUTE = 30 * 60
OBSERVATION_INTERVAL = 127
LATEST_FIRST_FRAME = 300  # a match that is first observed later has been joined in its middle


def minutes(frames: float) -> float:
    return frames / FRAMES_PER_MINUTE


def clock_time(frames: int) -> str:
    return "{}:{:02}".format(*divmod(frames // 30, 60))
