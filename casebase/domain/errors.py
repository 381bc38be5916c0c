"""The error that users are meant to read."""


class UserError(Exception):
    """Bad input or a missing part. The message names the cause and the remedy."""
