"""Examples from text in the models format.

Only plain terms are parsed here. At anything else, such as an operator or a mistake, `read` stops, and the caller has
Prolog read that one clause.
"""

cimport cython
from cpython.conversion cimport PyOS_string_to_double
from libc.math cimport NAN, isfinite
from libc.stdint cimport int64_t, uint64_t
from libc.string cimport memchr, memcmp, memcpy
from libcpp.string cimport string
from libcpp.vector cimport vector

from rrl.native.examples cimport Examples, DecisionRecord, ActionRecord
from rrl.native.facts cimport MOST_ACTIONS, StateBuilder, group_count, group_relation, relation_number, relations
from rrl.native.keymap cimport KeyMap, Word, destroy, rewind
from rrl.native.terms cimport (
    ATOM, COMPOUND, DEEPEST, HUGE, LIST, NOTHING, TEXT, Term, arguments_of, arity_of, float_term, from_python,
    integer_term, is_number, keyed_term, kind_of, length_of, name_of, number_of, text_term, to_python,
)

from rrl.native.terms import UnsupportedData, spell

cdef extern from *:
    """
    #define UNREADABLE ((uint64_t)2 << 48)
    """
    const Term UNREADABLE
    const bint LITTLE_ENDIAN_WORDS "(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__)"
    int lowest_bit "__builtin_ctzll"(uint64_t) noexcept nogil

cdef enum:
    KEY_WORDS = 3
    KEPT_ARGUMENTS = 4
    RECENT_BITS = 11
    MOST_FLOAT_DIGITS = 308
    MOST_LABEL_DIGITS = 12

cdef struct CachedClause:  # a short clause, by its text; most facts come up again and again
    Word[KEY_WORDS] text
    int relation
    Term[KEPT_ARGUMENTS] arguments

cdef enum Role:
    FACT
    BEGIN
    END
    QVALUE
    ACTION
    LEGAL
    STEP
    REWARD
    CREDIT
    PROBABILITIES

RESERVED = [
    ("begin", 1), ("end", 1), ("qvalue", 1), ("action", 1), ("legal", 1),
    ("rrl_step", 2), ("rrl_reward", 1), ("rrl_credit", 1), ("rrl_probabilities", 1),
]

cdef vector[int] roles
for role, (name, arity) in enumerate(RESERVED, 1):
    number = relation_number(from_python(name), arity)
    roles.resize(relations.size())
    roles[number] = role

cdef Term MODEL = from_python("model"), LIST_PAIR = from_python("[|]")
cdef bint[256] IN_NAME = [chr(code).isalnum() and code < 128 or code == 95 for code in range(256)]


cdef inline bint is_digit(int code) noexcept:
    return c"0" <= code <= c"9"


cdef inline size_t short_text(const unsigned char* at, Word* text) noexcept:
    """Copy the bytes up to and with the first full stop, and count them. 0 if it is too far."""
    cdef Word ones = <Word>0x0101010101010101ULL, word, marked, stops
    cdef size_t i
    for i in range(KEY_WORDS):
        memcpy(&word, at + 8 * i, 8)
        marked = word ^ ones * c"."
        stops = (marked - ones) & ~marked & ones << 7
        text[i] = word & (stops ^ (stops - 1))
        if stops:
            return 8 * i + (lowest_bit(stops) >> 3) + 1
    return 0


cdef inline bint ends_clause(int after_stop) noexcept:
    return after_stop <= c" " or after_stop == c"%"


@cython.final
cdef class Reader:
    """Parses an example file into `Examples`.

    It takes plain ground terms only. At any other clause it stops, so that the caller can have Prolog read that one.
    """

    cdef CachedClause[1 << RECENT_BITS] recent
    cdef const unsigned char[::1] text
    cdef const unsigned char* at
    cdef const unsigned char* end
    cdef vector[Word] stack  # keys of the terms being built
    cdef KeyMap outer  # its arena holds the terms that are only looked at
    cdef string letters
    cdef StateBuilder builder
    cdef bint keep_legal
    cdef readonly Examples examples
    cdef readonly size_t offset  # of the clause being read
    cdef readonly Py_ssize_t opened  # offset of the open model, or -1
    cdef readonly size_t without_qvalue, without_legal, without_credit  # offset of the first such model, plus one
    cdef Term action
    cdef vector[Term] legal
    cdef vector[ActionRecord] action_records
    cdef DecisionRecord record

    def __init__(self, const unsigned char[::1] text, bint keep_legal):
        self.text, self.keep_legal = text, keep_legal
        self.end = &text[0] + text.shape[0]
        self.builder, self.examples, self.opened = StateBuilder(), Examples(), -1

    def __dealloc__(self):
        destroy(&self.outer)

    def read(self, size_t start, size_t stop):
        """Take the clauses that begin from `start` to `stop`. False if the one at `offset` is not plain."""
        cdef const unsigned char* base = &self.text[0]
        self.at = base + min(start, <size_t>(self.end - base))
        while True:
            self.skip_layout()
            self.offset = self.at - base
            if self.at == self.end or self.offset >= stop:
                return True
            if not self.read_clause():
                return False

    def accept(self, fact):
        """Take a clause that was read elsewhere."""
        cdef Term term = from_python(fact)
        if kind_of(term) == ATOM or kind_of(term) == COMPOUND and not arity_of(term):
            self.take(relation_number(term, 0), NULL)
        elif kind_of(term) == COMPOUND:
            self.take(relation_number(name_of(term), arity_of(term)), arguments_of(term))
        else:
            raise UnsupportedData(f"{spell(fact)} is not a fact")

    cdef inline int peek(self, size_t ahead=0) noexcept:
        return self.at[ahead] if self.at + ahead < self.end else -1

    cdef inline void skip_layout(self) noexcept:
        cdef const unsigned char* close
        while self.at < self.end:
            if self.at[0] == c" " or 9 <= self.at[0] <= 13:
                self.at += 1
            elif self.at[0] == c"%":
                close = <unsigned char*>memchr(self.at, c"\n", self.end - self.at)
                self.at = close if close else self.end
            elif self.at[0] == c"/" and self.peek(1) == c"*":
                close = self.at + 2
                while close + 1 < self.end and not (close[0] == c"*" and close[1] == c"/"):
                    close += 1
                if close + 1 >= self.end:
                    return
                self.at = close + 2
            elif self.at[0] == 0xEF and self.peek(1) == 0xBB and self.peek(2) == 0xBF:
                self.at += 3
            else:
                return

    cdef int read_clause(self) except -1:
        cdef const unsigned char* start = self.at
        cdef Word[KEY_WORDS] text = [<Word>0, 0, 0]
        cdef size_t length = short_text(start, text) if LITTLE_ENDIAN_WORDS and self.end - start > 8 * KEY_WORDS else 0
        cdef Word spread = <Word>0x9E3779B97F4A7C15ULL
        cdef Word mixed = ((text[0] * spread + text[1]) * spread + text[2]) * spread
        cdef CachedClause* known = &self.recent[mixed >> 64 - RECENT_BITS]
        cdef bint same = known.text[0] == text[0] and known.text[1] == text[1] and known.text[2] == text[2]
        if length and same and ends_clause(start[length]):
            self.at += length
            self.take(known.relation, known.arguments)
            return True

        if self.skip_label(b"begin(model(", 12):
            self.begin_model()
            return True
        if self.opened >= 0 and self.skip_label(b"end(model(", 10):
            self.end_model()
            return True

        cdef Term name = self.read_name()
        # A model's label and its lists differ every time, so interning them would only fill memory.
        cdef bint fleeting = name == OPENER or name == CLOSER or name == CHOICES or name == CHANCES
        self.stack.clear()
        if name == UNREADABLE or self.peek() == c"(" and not self.read_items(c")", 0, fleeting):
            return False
        self.skip_layout()
        if self.peek() != c"." or not ends_clause(self.peek(1)):
            return False
        self.at += 1
        cdef int relation = relation_number(name, self.stack.size())
        cdef size_t i
        if self.at == start + length and not fleeting and self.stack.size() <= KEPT_ARGUMENTS:
            known.text, known.relation = text, relation
            for i in range(self.stack.size()):
                known.arguments[i] = self.stack[i]
        self.take(relation, self.stack.data())
        return True

    cdef inline bint skip_label(self, const char* opening, size_t length) noexcept:
        """Pass a clause that has a few digits after the opening, and then `)).`. Labels never repeat, unlike facts."""
        if <size_t>(self.end - self.at) < length + MOST_LABEL_DIGITS + 4 or memcmp(self.at, opening, length):
            return False
        cdef const unsigned char* digits = self.at + length
        cdef size_t count = 0
        while count < MOST_LABEL_DIGITS and is_digit(digits[count]):
            count += 1
        if not count or memcmp(digits + count, b")).", 3) or not ends_clause(digits[count + 3]):
            return False
        self.at = digits + count + 3
        return True

    cdef int read_items(self, int closer, int depth, bint fleeting) except -1:
        cdef Term item
        while True:
            self.at += 1
            self.skip_layout()
            item = self.read_term(depth + 1, fleeting)
            if item == UNREADABLE:
                return False
            self.stack.push_back(item)
            self.skip_layout()
            if self.peek() == closer:
                self.at += 1
                return True
            if self.peek() != c",":
                return False

    cdef Term read_term(self, int depth, bint fleeting) except 0:
        cdef size_t base = self.stack.size()
        cdef int first = self.peek()
        cdef Term term = NOTHING
        if is_digit(first) or first == c"-" and is_digit(self.peek(1)):
            return self.read_number()
        if first == c'"':
            return self.read_quoted(TEXT)
        if first != c"[":
            term = self.read_name()
            if term == UNREADABLE or self.peek() != c"(":
                return term
            if term == LIST_PAIR:
                return UNREADABLE
        if depth > DEEPEST:
            raise UnsupportedData(f"a term is nested more than {<int>DEEPEST} deep")
        self.stack.push_back(LIST if first == c"[" else COMPOUND)
        self.stack.push_back(term)
        if first == c"[" and self.peek(1) == c"]":
            self.at += 2
        elif not self.read_items(c"]" if first == c"[" else c")", depth, False):
            return UNREADABLE
        term = keyed_term(&self.stack[base], self.stack.size() - base, &self.outer.arena if fleeting else NULL)
        self.stack.resize(base)
        return term

    cdef inline Term read_name(self) except 0:
        cdef const unsigned char* start = self.at
        if not c"a" <= self.peek() <= c"z":
            return self.read_quoted(ATOM) if self.peek() == c"'" else UNREADABLE
        while self.at < self.end and IN_NAME[self.at[0]]:
            self.at += 1
        return text_term(ATOM, <char*>start, self.at - start)

    cdef Term read_quoted(self, int kind) except 0:
        cdef int quote = self.peek(), code
        cdef bint ascii = True
        self.letters.clear()
        while True:
            self.at += 1
            code = self.peek()
            if code < c" ":
                return UNREADABLE
            if code == c"\\" or code == quote:
                if self.peek(1) == quote or code == c"\\" == self.peek(1):
                    self.at += 1
                    code = self.peek()
                elif code == quote:
                    break
                else:
                    return UNREADABLE
            ascii &= code < 128
            self.letters.push_back(code)
        self.at += 1
        if not ascii:
            self.letters.decode("utf-8")
        return text_term(kind, self.letters.data(), self.letters.size())

    cdef Term read_number(self) except 0:
        cdef const unsigned char* start = self.at
        cdef int sign = -1 if self.peek() == c"-" else 1
        cdef int64_t digits = 0
        cdef size_t count = 0
        cdef double scale = 1
        cdef bint fraction = False
        self.at += sign < 0
        while True:
            if is_digit(self.peek()):
                count += 1
                if count <= 15:
                    digits = 10 * digits + self.at[0] - c"0"
                    scale *= 10 if fraction else 1
            elif self.peek() == c"." and not fraction and is_digit(self.peek(1)):
                fraction = True
            else:
                break
            self.at += 1
        if self.peek() | 32 == c"e" and is_digit(self.peek(1 + (self.peek(1) in (c"-", c"+")))):
            self.at += 2
            while is_digit(self.peek()):
                self.at += 1
        elif not fraction:
            return integer_term(sign * digits) if count <= 14 else UNREADABLE
        elif count <= 15:
            return float_term(sign * (digits / scale))  # both are exact, so the quotient is rounded correctly
        self.letters.assign(<char*>start, <size_t>(self.at - start))
        scale = PyOS_string_to_double(self.letters.c_str(), NULL, NULL)
        return float_term(scale) if isfinite(scale) else UNREADABLE

    cdef int take(self, int relation, const Term* arguments) except -1:
        cdef int role = roles[relation] if <size_t>relation < roles.size() else FACT
        cdef size_t i
        if role in (BEGIN, END) and not (kind_of(arguments[0]) == COMPOUND and name_of(arguments[0]) == MODEL):
            role = FACT
        if role == BEGIN:
            return self.begin_model()
        if self.opened < 0:
            raise UnsupportedData("this stands outside any model; put it between begin(model(N)). and end(model(N)).")
        if role == FACT and relations[relation].name in (OPENER, CLOSER, CHOICES, CHANCES):
            values = [to_python(arguments[i]) for i in range(relations[relation].arity)]
            self.builder.add_python([(to_python(relations[relation].name), *values)])
        elif role == FACT:
            self.builder.add(relation, arguments)
        elif role == END:
            self.end_model()
        elif role == ACTION:
            if self.action != NOTHING:
                raise UnsupportedData("this model has a second action; give each action a model of its own")
            self.action = arguments[0]
        elif role == QVALUE:
            if self.record.qvalue == self.record.qvalue:
                raise UnsupportedData("this model has a second qvalue; keep one")
            self.record.qvalue = self.number(relation, arguments[0])
        elif role == REWARD:
            self.record.reward = self.number(relation, arguments[0])
        elif role == CREDIT:
            self.record.credit = self.number(relation, arguments[0])
        elif role == STEP:
            self.record.episode = <int>min(max(self.number(relation, arguments[0]), 0), 2e9)
            self.record.step = <int>min(max(self.number(relation, arguments[1]), 0), 2e9)
        elif kind_of(arguments[0]) != LIST or arity_of(arguments[0]) > MOST_ACTIONS:
            raise UnsupportedData(
                f"{to_python(relations[relation].name)} needs a list of at most {<int>MOST_ACTIONS:,} items"
            )
        elif role == LEGAL:
            self.legal.assign(arguments_of(arguments[0]), arguments_of(arguments[0]) + arity_of(arguments[0]))
        else:
            for i in range(arity_of(arguments[0])):
                self.action_records.push_back(ActionRecord(self.number(relation, arguments_of(arguments[0])[i]), 0))
        return 0

    cdef inline double number(self, int relation, Term term) except? -1:
        if kind_of(term) == HUGE and length_of(term) < MOST_FLOAT_DIGITS:
            return float(to_python(term))
        if not (is_number(term) and isfinite(number_of(term))):
            raise UnsupportedData(f"{to_python(relations[relation].name)} needs a number, not {spell(to_python(term))}")
        return number_of(term)

    cdef int begin_model(self) except -1:
        if self.opened >= 0:
            raise UnsupportedData("a model begins inside another; close the earlier one with end(model(N)).")
        self.opened, self.action = self.offset, NOTHING
        self.record = DecisionRecord(NAN, 0, 0, NAN, 0, 0, 0, 0)
        self.legal.clear()
        self.action_records.clear()
        return 0

    cdef int end_model(self) except -1:
        cdef size_t chosen = 0
        cdef size_t closing = self.offset
        self.offset = self.opened  # what is wrong from here on is the model's fault
        if self.action == NOTHING:
            raise UnsupportedData("this model has no action; write it as a fact such as action(move(a,b)).")
        while chosen < self.legal.size() and self.legal[chosen] != self.action:
            chosen += 1
        if self.legal.size() and chosen == self.legal.size():
            raise UnsupportedData("this model's action is not in its legal list; add it there")
        if self.action_records.size() and self.action_records.size() != self.legal.size():
            raise UnsupportedData("this model needs as many probabilities as legal actions")
        if not self.without_qvalue and self.record.qvalue != self.record.qvalue:
            self.without_qvalue = self.opened + 1
        if not self.without_credit and self.record.credit != self.record.credit:
            self.without_credit = self.opened + 1
        if not self.without_legal and self.legal.empty():
            self.without_legal = self.opened + 1
        if self.legal.empty() or not self.keep_legal:
            self.legal.assign(1, self.action)
            chosen = 0
        elif self.action_records.size():
            self.examples.pad_action_records(self.examples.records.size())
            self.examples.action_records.insert(
                self.examples.action_records.end(), self.action_records.begin(), self.action_records.end()
            )
        self.builder.finish(self.examples.cells)
        cdef DecisionRecord* record = self.examples.close(self.legal.data(), self.legal.size(), chosen)
        self.record.chosen, self.record.successor = record.chosen, record.successor
        record[0] = self.record
        rewind(&self.outer.arena)
        self.opened, self.offset = -1, closing
        return 0


def has_fact(Examples examples not None, name, size_t arity):
    """Whether any state has a fact of this relation."""
    cdef size_t wanted = relation_number(from_python(name), arity), at = 0
    cdef Word header
    while at < examples.cells.size():
        header = examples.cells[at]
        if group_relation(header) == wanted:
            return True
        at += 1 + group_count(header) * relations[group_relation(header)].arity
    return False


cdef Term OPENER = from_python("begin"), CLOSER = from_python("end")
cdef Term CHOICES = from_python("legal"), CHANCES = from_python("rrl_probabilities")
