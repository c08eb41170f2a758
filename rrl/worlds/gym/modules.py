"""The user's Python modules of one problem, kept apart from those of the same names that others have loaded."""

import ast
import importlib
import sys
import sysconfig
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import resolve_name
from pathlib import Path
from types import CodeType, ModuleType

_SHARED = ("__main__", "rrl", "gymnasium", "numpy")  # even where they run from a checkout


class UserModules:
    """Inside `active`, the problem has a `sys.path` of its own, and its own copy of each module that is not installed.

    There it is also the first finder on `sys.meta_path`.
    """

    def __init__(self, folders: Sequence[Path]) -> None:
        """The folders are searched after the installed packages, and before the rest of the path."""
        importlib.invalidate_caches()
        self._folders = [str(folder.absolute()) for folder in folders]
        self._path = [str(Path(entry).absolute()) for entry in sys.path]
        self._modules: dict[str, ModuleType] = {}
        self._specs: dict[str, ModuleSpec] = {}
        loaded = {name: getattr(module, "__spec__", None) for name, module in sys.modules.copy().items()}
        tops = {name for name, spec in loaded.items() if "." not in name and _is_users(spec) and self._find(name)}
        self._names = {name for name in loaded if name.partition(".")[0] in tops}

    @contextmanager
    def active(self) -> Iterator[None]:
        hidden = {name: sys.modules.pop(name) for name in self._names if name in sys.modules}
        sys.modules.update(self._modules)
        outer, sys.path = sys.path, self._path
        sys.meta_path.insert(0, self)
        try:
            yield
        finally:
            sys.meta_path.remove(self)
            self._path, sys.path = sys.path, outer
            self._modules = {name: sys.modules.pop(name) for name in self._names if name in sys.modules}
            sys.modules.update(hidden)

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        spec = self._find(name, path)
        if spec and _is_users(spec):
            self._note(spec)
            if isinstance(spec.loader, SourceFileLoader):
                spec.loader = _SourceOnlyLoader(name, spec.loader.path)
        return spec

    def _find(self, name: str, path: Sequence[str] | None = None) -> ModuleSpec | None:
        found = (finder.find_spec(name, path) for finder in sys.meta_path if not isinstance(finder, UserModules))
        usual = next(filter(None, found), None)
        if path is not None or (usual and not _is_users(usual)):
            return usual
        beside = PathFinder.find_spec(name, self._folders)
        # A plain folder counts as a package only if nothing else has the name.
        return beside if beside and (beside.origin or not usual) else usual

    def _note(self, spec: ModuleSpec) -> None:
        self._names.add(spec.name)
        self._specs[spec.name] = spec

    def has(self, name: str) -> bool:
        return name in self._specs

    def loaded(self) -> list[ModuleType]:
        """Call it inside `active`."""
        return [sys.modules[name] for name in sorted(self._specs) if name in sys.modules]

    def survey(self, script: Path | None, others: Iterable[ModuleSpec | None]) -> tuple[list[Path], list[Path]]:
        """The files of the modules, and the further folders that they need on the path.

        They are those imported so far, the others, and what any import statement in them or the script may ask for.
        Call it inside `active`.
        """
        specs = self._specs | {spec.name: spec for spec in others if spec and _is_users(spec)}
        waiting = [(spec.origin, spec.parent) for spec in specs.values()] + ([(str(script), "")] if script else [])
        while waiting:
            for name in _imported_names(*waiting.pop()):
                for spec in self._packages_and_module(name):
                    if spec.name not in specs:
                        specs[spec.name] = spec
                        self._note(spec)
                        waiting.append((spec.origin, spec.parent))
        files = {Path(spec.origin) for spec in specs.values() if spec.origin}
        roots = dict.fromkeys(filter(None, map(_root, specs.values())))
        return sorted(files), [root for root in roots if str(root) not in self._folders]

    def _packages_and_module(self, name: str) -> Iterator[ModuleSpec]:
        """Found without running them."""
        parts, path = name.split("."), None
        for count in range(1, len(parts) + 1):
            try:
                spec = self._find(".".join(parts[:count]), path)
            except KeyError:  # a folder with no __init__.py, in a package that is not imported yet
                return
            if not spec or not _is_users(spec):
                return
            yield spec
            path = list(spec.submodule_search_locations or ())


class _SourceOnlyLoader(SourceFileLoader):
    """Cached bytecode would hide an edit that keeps the file's size and its second."""

    def get_code(self, fullname: str) -> CodeType:
        return self.source_to_code(self.get_data(self.path), self.path)


def _imported_names(file: str | None, package: str | None) -> Iterator[str]:
    if not file or not file.endswith(".py"):
        return
    with suppress(OSError, SyntaxError, ImportError):  # reported if the import is ever made
        for node in ast.walk(ast.parse(Path(file).read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                module = resolve_name("." * node.level + (node.module or ""), package)
                yield from (f"{module}.{alias.name}" for alias in node.names)


def _is_users(spec: ModuleSpec | None) -> bool:
    if not isinstance(spec, ModuleSpec) or spec.name.partition(".")[0] in _SHARED:
        return False
    root = _root(spec)
    return root is not None and not _holds_installed(root)


def _root(spec: ModuleSpec) -> Path | None:
    """The folder that holds the module, or its outermost package."""
    place = next(iter(spec.submodule_search_locations or ()), spec.origin if spec.has_location else None)
    parents = Path(place).parents if place else ()
    depth = spec.name.count(".")
    return parents[depth] if depth < len(parents) else None


@cache
def _holds_installed(folder: Path) -> bool:
    places = (Path(sysconfig.get_path(name)).resolve() for name in ("stdlib", "purelib", "platlib"))
    return any(map(folder.resolve().is_relative_to, places)) or any(folder.glob("*.dist-info"))
