"""What the shim and the service must agree on. The shim's copy is generated from this."""

PROTOCOL_VERSION = 2
OLDEST_PROTOCOL_VERSION = 1  # a bot stays in a lobby's folder until `install` is run again
DEFAULT_SERVICE = "tcp://127.0.0.1:5927"
MAX_MESSAGE_BYTES = 4 << 20
MAX_REPLY_BYTES = 64 << 10
