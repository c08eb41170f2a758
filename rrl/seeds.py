"""Seeds derived by name, so that no result depends on how many random numbers were drawn before it."""

import hashlib
import operator


def derive_seed(seed: int, *purpose: object) -> int:
    return int.from_bytes(hashlib.blake2b(repr((operator.index(seed), *purpose)).encode(), digest_size=8).digest())
