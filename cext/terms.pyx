"""Interned ground terms, their Python form and their text.

In Python an atom is a str, a compound is a tuple (name, *arguments) and a list is a list.
"""

cimport cython
from cpython.conversion cimport PyOS_double_to_string
from cpython.mem cimport PyMem_Free
from cpython.ref cimport Py_INCREF
from cpython.tuple cimport PyTuple_New, PyTuple_SET_ITEM
from libc.math cimport isinf, isnan
from libcpp.string cimport npos, to_string
from libcpp.vector cimport vector

from rrl.native.keymap cimport KeyMap, find, intern, new_record

cdef extern from "<shared_mutex>" namespace "std" nogil:
    cppclass shared_mutex:
        void lock()
        void unlock()
        void lock_shared()
        void unlock_shared()

MOST_DEPTH = DEEPEST
MOST_DIGITS = 4000  # Python refuses to convert many more

cdef KeyMap store
cdef shared_mutex store_lock  # among machines; all else that uses the store waits while they share a pass
cdef vector[Word] padded
cdef KeyMap places  # an atom -> its place in `atom_texts`, plus one
cdef list atom_texts = []


class UnsupportedData(ValueError):
    """Data that the engine cannot take. The message is for users."""


@cython.final
cdef class Var:
    """A logic variable, named by a number or a string."""

    cdef readonly object name

    def __init__(self, name):
        self.name = name

    def __eq__(self, other):
        return type(other) is Var and (<Var>other).name == self.name

    def __hash__(self):
        return hash(self.name) ^ 0x5bd1e995

    def __repr__(self):
        return f"Var({self.name!r})"

    def __reduce__(self):
        return Var, (self.name,)


class Items(list):
    """A Prolog list that can be part of a dictionary key."""

    def __hash__(self):
        return hash(tuple(self))


class Text(str):
    """A Prolog string. As in Prolog, it differs from the atom with the same letters."""

    __hash__ = str.__hash__

    def __eq__(self, other):
        return type(other) is Text and str.__eq__(self, other)

    def __ne__(self, other):
        return not self == other

    def __repr__(self):
        return f"Text({str.__repr__(self)})"


class WholeFloat(float):
    """A float such as 1.0 or -0.0. As in Prolog, it differs from 1 or 0.0."""

    __hash__ = float.__hash__

    def __eq__(self, other):
        return isinstance(other, float) and float.hex(self) == float.hex(other)

    def __ne__(self, other):
        return not self == other


class Rational(str):
    """A Prolog rational, such as 1r3."""

    def __float__(self):
        return float(self.fraction())

    def fraction(self):
        from fractions import Fraction

        return Fraction(self.replace("r", "/"))

    def is_integer(self):
        return False


@cython.final
cdef class Empty:
    """A compound with no arguments, such as f(). It differs from the atom f."""

    cdef readonly str name

    def __init__(self, str name not None):
        self.name = name

    def __eq__(self, other):
        return type(other) is Empty and (<Empty>other).name == self.name

    def __hash__(self):
        return hash(self.name)

    def __repr__(self):
        return f"Empty({self.name!r})"

    def __reduce__(self):
        return Empty, (self.name,)


cdef Term text_term(int kind, const char* text, size_t length) except 0 nogil:
    cdef size_t size = length // 8 + 3  # always room for a closing zero
    if padded.size() < size:
        padded.resize(size)
    padded[0], padded[1], padded[size - 1] = kind, length, 0
    memcpy(&padded[2], text, length)
    return <Term>intern(&store, padded.data(), size)


cdef Term keyed_term(const Word* key, size_t size, Arena* scratch) except 0 nogil:
    """A compound or list. In a scratch arena it is not interned, so it can be read but not compared."""
    return <Term>(new_record(scratch, key, size) if scratch else intern(&store, key, size))


cdef Term stored_term(const Word* key, size_t size, bint add) except? -1 nogil:
    """A compound or list, or NOTHING if it is new and not to be added. Several threads may call this at once."""
    cdef Term term
    if not add:
        store_lock.lock_shared()
        term = <Term>find(&store, key, size)
        store_lock.unlock_shared()
        return term
    store_lock.lock()
    try:
        return <Term>intern(&store, key, size)
    finally:
        store_lock.unlock()


cdef Term str_term(int kind, object text) except 0:
    cdef bytes encoded = text.encode("utf-8", "replace")
    return text_term(kind, encoded, len(encoded))


cdef Term from_python(object value, Arena* scratch=NULL, int depth=0) except 0:
    cdef vector[Word] key
    cdef Term rest
    if isinstance(value, str):
        return str_term(TEXT if type(value) is Text else HUGE if type(value) is Rational else ATOM, value)
    if isinstance(value, bool):
        return str_term(ATOM, "true" if value else "false")
    if isinstance(value, int):
        if value.bit_length() > 14_000:  # Python does not write more than 4,300 digits
            raise UnsupportedData("an integer has more than 4,000 digits")
        return integer_term(value) if value.bit_length() < 64 and fits(value) else str_term(HUGE, str(int(value)))
    if isinstance(value, float):
        return float_term(value)
    if depth > DEEPEST:
        raise UnsupportedData(f"a term is nested more than {DEEPEST} deep")
    if type(value) is Var:
        value = ("$VAR", value.name)
    if isinstance(value, list):
        key = [LIST, 0]
    elif isinstance(value, tuple) and value and isinstance(value[0], str):
        if len(value) == 1:
            return str_term(ATOM, value[0])
        key = [COMPOUND, str_term(ATOM, value[0])]
        value = value[1:]
    elif type(value) is Empty:
        key = [COMPOUND, str_term(ATOM, value.name)]
        value = ()
    else:
        raise UnsupportedData(
            f"{value!r} is not a term: use a string, a number, a list or a tuple (name, arguments...)"
        )
    for item in value:
        key.push_back(from_python(item, scratch, depth + 1))
    if key.size() == 4 and key[1] == LIST_PAIR and kind_of(key[3]) == LIST:  # [Head|List] is a list
        rest = key[3]
        key = [LIST, 0, key[2]]
        key.insert(key.end(), arguments_of(rest), arguments_of(rest) + arity_of(rest))
    return keyed_term(key.data(), key.size(), scratch)


cdef object atom_text(Term atom):
    """Each is decoded once, and Python then hashes it once too."""
    cdef Record* record = intern(&places, &atom, 1)
    if not record.first:
        atom_texts.append(text_of(atom)[:length_of(atom)].decode("utf-8", "replace"))
        record.first = len(atom_texts)
    return atom_texts[record.first - 1]


cdef object to_python(Term term):
    cdef int kind = kind_of(term)
    cdef size_t i
    if kind == ATOM:
        return atom_text(term)
    if term == NOTHING:
        return None
    if is_integer(term):
        return integer_of(term)
    if is_float(term):
        return number_of(term)
    if kind < COMPOUND:
        text = text_of(term)[:length_of(term)].decode("utf-8", "replace")
        if kind == HUGE:
            if len(text) > MOST_DIGITS:
                raise UnsupportedData(f"a number has more than {MOST_DIGITS:,} digits")
            return Rational(text) if "r" in text else int(text)
        return Text(text)
    if kind == LIST:
        return Items([to_python(arguments_of(term)[i]) for i in range(arity_of(term))])
    if not arity_of(term):
        return Empty(to_python(name_of(term)))
    if name_of(term) == VARIABLE and arity_of(term) == 1:
        return Var(to_python(arguments_of(term)[0]))
    parts = PyTuple_New(arity_of(term) + 1)
    for i in range(arity_of(term) + 1):
        part = to_python(arguments_of(term)[i - 1] if i else name_of(term))
        Py_INCREF(part)
        PyTuple_SET_ITEM(parts, i, part)
    return parts


cdef bint needs_quotes(const char* text, size_t length) noexcept:
    cdef size_t i
    if not c"a" <= text[0] <= c"z":
        return True
    for i in range(length):
        if not (c"a" <= text[i] | 32 <= c"z" or c"0" <= text[i] <= c"9" or text[i] == c"_"):
            return True
    return False


cdef int write_quoted(string& out, const char* text, size_t length, char quote) except -1:
    cdef size_t i
    out.push_back(quote)
    for i in range(length):
        if text[i] == quote or text[i] == c"\\":
            out.push_back(c"\\")
        if 0 <= text[i] < 32 or text[i] == 127:
            out.append(<bytes>(b"\\x%x\\" % text[i]))
        else:
            out.push_back(text[i])
    out.push_back(quote)
    return 0


cdef int write_float(string& out, double value) except -1:
    if isnan(value) or isinf(value):
        out.append(<bytes>(b"1.5NaN" if isnan(value) else b"1.0Inf" if value > 0 else b"-1.0Inf"))
        return 0
    cdef char* shortest = PyOS_double_to_string(value, c"r", 0, 0, NULL)
    cdef string digits = shortest
    PyMem_Free(shortest)
    if digits.find(c".") == npos:
        digits.insert(min(digits.find(c"e"), digits.size()), b".0")
    out.append(digits)
    return 0


cdef int write_term(string& out, Term term, bint name_variables=False) except -1:
    """Append the term without operators, so that any Prolog reads it back."""
    cdef int kind = kind_of(term)
    cdef size_t i
    if is_integer(term):
        out.append(to_string(<long long>integer_of(term)))
    elif is_float(term):
        write_float(out, number_of(term))
    elif kind == TEXT:
        write_quoted(out, text_of(term), length_of(term), c'"')
    elif kind == ATOM and needs_quotes(text_of(term), length_of(term)):
        write_quoted(out, text_of(term), length_of(term), c"'")
    elif kind < COMPOUND:
        out.append(text_of(term), length_of(term))
    elif name_variables and kind == COMPOUND and name_of(term) == VARIABLE and arity_of(term) == 1:
        name = to_python(term).name
        out.append(<bytes>(name if isinstance(name, str) else f"V{name}").encode())
    else:
        if kind == COMPOUND:
            write_term(out, name_of(term))
        out.push_back(c"(" if kind == COMPOUND else c"[")
        for i in range(arity_of(term)):
            if i:
                out.push_back(c",")
            write_term(out, arguments_of(term)[i], name_variables)
        out.push_back(c")" if kind == COMPOUND else c"]")
    return 0


cdef Term VARIABLE = from_python("$VAR"), LIST_PAIR = from_python("[|]")


def spell(term):
    """The term as Prolog text."""
    cdef string out
    write_term(out, from_python(term), True)
    return out.decode("utf-8")
