"""A learner's state as bytes. Reading builds only known kinds of data, so a stranger's run cannot run code."""

import io
import pickle
import zlib
from pathlib import Path
from typing import Any

from rrl.errors import InputError
from rrl.files import reading

_DATA = {
    "rrl.logic.tree": {"Tree", "Node"},
    "rrl.native.terms": {"Var", "Items", "Text", "Rational"},
    "rrl.native.packing": {"unpack"},
    "rrl.learning.gradient.race": {"Entrant"},
    "rrl.logic.refinements": {"Candidate"},
    "rrl.trees.tg": {"Stream", "TgNode", "Moments"},
    "rrl.learning.classic.table": {"Table", "Entry"},
    "array": {"array", "_array_reconstructor"},
    "numpy": {"dtype", "ndarray"},
    "numpy._core.multiarray": {"_reconstruct", "scalar"},
    "numpy._core.numeric": {"_frombuffer"},
}


class _DataOnly(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if name not in _DATA.get(module, ()):
            raise pickle.UnpicklingError(f"{module}.{name} is not data")
        return super().find_class(module, name)


def checkpoint_bytes(content: dict[str, Any]) -> bytes:
    return zlib.compress(pickle.dumps(content, protocol=4), 1)  # its checksum shows damage


def read_checkpoint(path: Path) -> dict[str, Any]:
    try:
        with reading(path):
            return dict(_DataOnly(io.BytesIO(zlib.decompress(path.read_bytes()))).load())
    except (zlib.error, pickle.UnpicklingError) as error:
        raise InputError(
            f"this checkpoint is damaged ({error}); delete it to resume from the one before", path
        ) from None
