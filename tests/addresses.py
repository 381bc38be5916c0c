import secrets


def private_address():
    """One that no other test has. It leaves no file behind."""
    return f"ipc://@spring-cbr-{secrets.token_hex(12)}"
