"""What the shim and the service must agree on. The shim's copy is generated from this."""

PROTOCOL_VERSION = 2
# A user's own service listens on a socket file. Its folder depends on neither TMPDIR nor XDG_RUNTIME_DIR, in
# which a lobby and a terminal may differ.
SOCKET_FOLDER_PREFIX = "/tmp/spring-cbr-"  # the user's id follows
SOCKET_FOLDER_VARIABLE = "SPRING_CBR_SOCKET_DIR"
SOCKET_NAME = "service"
KEYED_SERVICE = "tcp://127.0.0.1:5927"  # the default address of a service, and of a bot, that has keys
MAX_MESSAGE_BYTES = 4 << 20
MAX_REPLY_BYTES = 64 << 10
