"""A problem with all its files, for a machine that does not share our disk."""

import os
from importlib import metadata
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from rrl.config.config import is_path, make_config
from rrl.errors import RrlError
from rrl.files import reading
from rrl.parallel.worker_loop import ProblemSpec

if TYPE_CHECKING:
    from rrl.problem.problem import Problem


class ProblemArchive(NamedTuple):
    """A problem with the content of all its files.

    Policy files are not in it, because their trees travel in the batches.
    """

    spec: ProblemSpec
    files: dict[Path, bytes]  # by absolute path
    version: str

    @classmethod
    def of(cls, problem: Problem) -> ProblemArchive:
        files = {}
        for path in problem.files():
            with reading(path):
                files[Path(os.path.abspath(path))] = path.read_bytes()
        from rrl.parallel.cluster_draws import sample_draws  # here, since a Dask worker itself starts no Prolog

        return cls(ProblemSpec.of(problem)._replace(draws=sample_draws(problem)), files, _version())

    def unpack(self, root: Path) -> ProblemSpec:
        """Copy the sender's folders into the root, so that one file still finds another by a relative path."""
        if self.version != _version():
            raise RrlError(f"it has rrl {_version()}, not {self.version}")
        config, folder = self.spec.config, self.spec.folder

        def moved(path: Path) -> Path:
            return root.joinpath(*Path(os.path.normpath(folder / path)).parts[1:])

        for path in (folder, *([config.path.parent] if config.path else [])):
            moved(path).mkdir(parents=True, exist_ok=True)
        for path, content in self.files.items():
            moved(path).parent.mkdir(parents=True, exist_ok=True)
            moved(path).write_bytes(content)
        entries = {}
        for key, entry in config.entries.items():
            section, _, name = key.rpartition(".")
            text = str(moved(getattr(getattr(config, section), name))) if is_path(key) and entry.text else entry.text
            entries[key] = entry._replace(text=text, path=entry.path and moved(entry.path))
        config = make_config(config.path and moved(config.path), entries)
        imports = tuple(map(moved, self.spec.import_folders))
        return self.spec._replace(config=config, folder=moved(folder), import_folders=imports, scratch=root)


def _version() -> str:
    return metadata.version("relational-rl")
