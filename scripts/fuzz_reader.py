"""Feeds mutated example files to the native reader. scripts/fuzz_reader builds it and runs this."""

import ctypes
import faulthandler
import gc
import sys
import time
from random import Random

from rrl.native.examples import Examples
from rrl.native.reader import Reader
from rrl.native.terms import UnsupportedData
from rrl.native.writer import ModelWriter

SAMPLES = [
    b"begin(model(1)). qvalue(0.81). action(move(c,a)). goal(on(a,b)). on(b,floor). clear(c). end(model(1)).\n",
    b"begin(model(x)).\r\n% note\r\nqvalue(-1.5e-7). action(pass). legal([pass,go(1)]). rrl_probabilities([0.25,0.75])."
    b" rrl_step(1,2). rrl_reward(3). rrl_credit(0.5). /* a */ raining. end(model(x)).",
    "\ufeffbegin(model(2)). qvalue(1). action('é''\\\\'). f(\"s\",[],[[a],-12],0.12345678901234567). legal(a,[b])."
    " begin(x). wide(a,b,c,d,e). end(model(2)).\n".encode(),
]
PIECES = [
    *(bytes([byte]) for byte in b"()[],.'\"\\%-e \n\0\xff"),
    *b"/* */ ). 0' 1e999 99999999999999999999 begin(model(1)). end(model(1)). legal([]). '$VAR'(1) \xef\xbb".split(),
    b"f(" * 1100,
    b"f(" * 990 + b"a" + b")" * 990,
    b"[" * 5000,
]


def mutated(random: Random) -> bytes:
    text = bytearray(b" ".join(random.choices(SAMPLES, k=random.randint(1, 3))))
    for _ in range(random.choice([1, 1, 2, 3, 8])):
        at, other = random.randint(0, len(text)), random.randint(0, len(text))
        piece = random.choice([b"", random.randbytes(1), random.choice(PIECES), text[other : other + 30]])
        text[at : at + random.choice([0, 0, 1, 5])] = piece
    return bytes(text[: random.randint(1, len(text))] if random.random() < 0.3 else text)


def read(text: bytes) -> Examples:
    """Goes on past what is not plain, as if Prolog had read it."""
    # A buffer of the exact size, so that reading one byte too far is caught.
    reader = Reader(memoryview((ctypes.c_ubyte * len(text)).from_buffer_copy(text)).cast("B"), True)
    offset = 0
    try:
        while offset < len(text) and not reader.read(offset, len(text)):
            offset = text.find(b". ", reader.offset) + 1 or len(text)
    except UnsupportedData, UnicodeDecodeError:
        pass
    return reader.examples


def check(text: bytes) -> int:
    """Whatever is read can be written and read again. Returns the number of models."""
    examples = read(text)
    if not len(examples) or any(value != value for value in examples.column("qvalue")):
        return len(examples)
    again = read(ModelWriter(examples, 1).next_text(sys.maxsize))
    assert len(again) == len(examples), text
    assert all(again.facts(index) == examples.facts(index) for index in range(len(again))), text
    return len(examples)


def fuzz(seconds: float, seed: int) -> None:
    sys.setrecursionlimit(10_000)
    random, end, inputs, models = Random(seed), time.monotonic() + seconds, 0, 0
    while time.monotonic() < end:
        faulthandler.dump_traceback_later(30, exit=True)  # a hang
        models += sum(check(mutated(random)) for _ in range(200))
        inputs += 200
    faulthandler.cancel_dump_traceback_later()
    print(f"{inputs:,} inputs, {models:,} models read: no crash or hang")


if __name__ == "__main__":
    fuzz(float(sys.argv[1]), int(sys.argv[2]))
    gc.collect()
    # Not inside a function: the sanitiser cannot see Python's frames, and would take their locals for leaks.
    if ctypes.CDLL(None)["__lsan_do_recoverable_leak_check"]():
        sys.exit("the reader leaks")
    print("no leak")
