"""Words as pixels. The engine's build menu shows pictures without names."""

import numpy as np
from numpy.typing import NDArray

# The letters A to Z, three pixels wide, with a gap after each.
_ALPHABET = """
.#. ##. .## ##. ### ### .## #.# ### ..# #.# #.. #.# ##. .#. ##. .#. ##. .## ### #.# #.# #.# #.# #.# ###
#.# #.# #.. #.# #.. #.. #.. #.# .#. ..# #.# #.. ### #.# #.# #.# #.# #.# #.. .#. #.# #.# #.# #.# #.# ..#
### ##. #.. #.# ##. ##. #.# ### .#. ..# ##. #.. ### #.# #.# ##. #.# ##. .#. .#. #.# #.# ### .#. .#. .#.
#.# #.# #.. #.# #.. #.. #.# #.# .#. #.# #.# #.. #.# #.# #.# #.. ### #.# ..# .#. #.# #.# ### #.# .#. #..
#.# ##. .## ##. ### #.. .## #.# ### .#. #.# ### #.# #.# .#. #.. .## #.# ##. .#. ### .#. #.# #.# .#. ###
"""
_INK = np.array([[pixel == "#" for pixel in row + " "] for row in _ALPHABET.strip().splitlines()])
_STEP = 4


def lettering(word: str, scale: int) -> NDArray[np.bool_]:
    """True where there is ink. Anything but a letter is left out."""
    starts = [_STEP * (ord(letter) - ord("A")) for letter in word.upper() if "A" <= letter <= "Z"]
    columns = [start + offset for start in starts for offset in range(_STEP)][:-1]
    return _INK[:, columns].repeat(scale, axis=0).repeat(scale, axis=1)
