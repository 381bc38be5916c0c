"""What the commands print to standard error goes to the logger `spring_cbr` here."""

import logging

from bridge.matches.sessions import Audience
from bridge.printable import paragraph

log = logging.getLogger("spring_cbr")
LOGGED = Audience(lambda message: log.info(paragraph(message)))


def warn(message: str) -> None:
    log.warning(paragraph(message))
