"""A batch's `--seed` picks a block of match seeds. Training and evaluation draw from separate ranges."""

from casebase.domain.errors import UserError

BLOCK = 100_000
BLOCKS = 1 << 32
_EVALUATION_START = BLOCK * BLOCKS


def training_seeds(seed: int, count: int) -> range:
    if not (0 <= seed < BLOCKS and 0 < count <= BLOCK):
        raise UserError(
            f"--seed is 0 to {BLOCKS - 1} and --games 1 to {BLOCK}. For more games, use several seeds."
        )
    return range(seed * BLOCK, seed * BLOCK + count)


def evaluation_seeds(seed: int, count: int) -> range:
    block = training_seeds(seed, count)
    return range(_EVALUATION_START + block.start, _EVALUATION_START + block.stop)
