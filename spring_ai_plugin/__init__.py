"""The sources of what runs inside the engine. A package only so that a wheel carries them."""
