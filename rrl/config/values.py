"""How the text of a setting becomes its value. Each parser raises ValueError with what it expects."""

import math
import os
import re
from collections.abc import Callable
from dataclasses import field
from pathlib import Path
from typing import Any

from rrl.config.places import BUNDLED, bundled_problems


def setting[T](default: T, parse: Callable[[str], Any]) -> T:
    return field(default=default, metadata={"parse": parse})


def number(low: float = -math.inf, high: float = math.inf, above: bool = False) -> Callable[[str], float]:
    expected = f"a number {'above' if above else 'from'} {low:g}" + (f" to {high:g}" if high < math.inf else "")

    def parse(text: str) -> float:
        try:
            value = float(text)
        except ValueError:
            raise ValueError(expected + ", written like 0.5") from None
        if not (math.isfinite(value) and low <= value <= high) or (above and value == low):
            raise ValueError(expected)
        return value

    return parse


def whole(low: int = 1, high: int = 2_000_000_000) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not re.fullmatch(r"\+?\d[\d_]{0,20}", text) or not low <= int(text.replace("_", "")) <= high:
            raise ValueError(f"a whole number from {low} to {high}")
        return int(text.replace("_", ""))

    return parse


def choice(*names: str) -> Callable[[str], str]:
    def parse(text: str) -> str:
        if text.lower() not in names:
            raise ValueError(f"one of {', '.join(names)}")
        return text.lower()

    return parse


def truth(text: str) -> bool:
    return choice("yes", "no", "true", "false", "on", "off", "1", "0")(text) in ("yes", "true", "on", "1")


def name(text: str) -> str:
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] and text[0] in "\"'" else text


def path(text: str) -> Path:
    if name(text).startswith(BUNDLED):
        return bundled_problems() / name(text).removeprefix(BUNDLED)
    return Path(os.path.expanduser(name(text)))


def several[T](parse: Callable[[str], T]) -> Callable[[str], tuple[T, ...]]:
    return lambda text: tuple(parse(part.strip()) for part in text.split(",") if part.strip())
