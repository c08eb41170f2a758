"""Examples as text in the models format, one model a line."""

cimport cython
from cpython.conversion cimport PyOS_double_to_string
from cpython.mem cimport PyMem_Free
from libc.math cimport fabs, isnan
from libc.string cimport memcpy, strlen
from libcpp.string cimport string
from libcpp.vector cimport vector

from rrl.native.examples cimport Examples, DecisionRecord
from rrl.native.facts cimport Relation, Observation, group_count, group_relation, relations
from rrl.native.keymap cimport KeyMap, Record, Word, clear, destroy, intern
from rrl.native.terms cimport Term, float_term, integer_term, write_term

cdef enum:
    MOST_TEXTS = 1 << 15  # that are remembered
    SHORT = 32  # bytes; copying a fixed number needs no call

cdef enum Piece:  # the first word of a text's key
    ACTION
    NUMBER
    FACT  # plus its relation


cdef int write_number(string& out, double value, int digits) except -1:
    if fabs(value) < 1e12 and value == <long long>value:
        return write_term(out, integer_term(<long long>value))
    if fabs(value) >= 1e5:
        digits = 16  # all of them: what matters may be a small difference between large values
    # Prolog's syntax needs a fraction before an exponent. printf would follow the locale's decimal comma.
    cdef char* text = PyOS_double_to_string(value, c"g" if 1e-4 <= fabs(value) < 1e5 else c"e", digits, 0, NULL)
    out.append(text)
    PyMem_Free(text)
    return 0


cdef int write_fact(string& out, Relation relation, const Term* arguments) except -1:
    cdef size_t i
    write_term(out, relation.name)
    for i in range(relation.arity):
        out.push_back(c"," if i else c"(")
        write_term(out, arguments[i])
    out.append(<char*>"). " if relation.arity else <char*>". ")
    return 0


@cython.final
cdef class ModelWriter:
    """Gives the text of some examples, a piece at a time. Mere observations are left out.

    Most facts, actions and numbers come up again and again, so each is spelt once and then copied.
    """

    cdef Examples examples
    cdef size_t decision, label  # of the next model
    cdef vector[char] out
    cdef size_t used  # bytes of `out`
    cdef KeyMap known  # a record has the start of its text in `texts`, and the length
    cdef string texts  # with SHORT spare bytes at the end
    cdef vector[Word] key

    def __init__(self, Examples examples not None, size_t label):
        self.examples, self.label = examples, label

    def __dealloc__(self):
        destroy(&self.known)

    def next_text(self, size_t size):
        """Whole models, until they have so many bytes. Empty after the last."""
        self.used = 0
        while self.used < size and self.decision < self.examples.records.size():
            if self.known.count > MOST_TEXTS:
                clear(&self.known)
                self.texts.clear()
            if self.examples.records[self.decision].chosen >= 0:
                self.put_model(self.examples.records[self.decision])
                self.label += 1
            self.decision += 1
        return self.out.data()[:self.used] if self.used else b""

    cdef int put_model(self, DecisionRecord record) except -1:
        self.put(b"begin(model(")
        self.put_count(self.label)
        self.put(b")). qvalue(")
        self.put_known(self.number(record.qvalue, 10))
        self.put(b"). action(")
        self.put_known(self.action(self.examples.actions[record.chosen]))
        self.put(b"). ")
        self.put_facts(self.examples.observation(self.decision))
        self.put_choices(self.examples.row_starts[self.decision], self.examples.row_starts[self.decision + 1])
        self.put(b"]). rrl_step(")
        self.put_count(record.episode + 1)
        self.put(b",")
        self.put_count(record.step + 1)
        if record.reward:
            self.put(b"). rrl_reward(")
            self.put_known(self.number(record.reward, 10))
        if not isnan(record.credit):
            self.put(b"). rrl_credit(")
            self.put_known(self.number(record.credit, 6))
        self.put(b"). end(model(")
        self.put_count(self.label)
        return self.put(b")).\n")

    cdef int put_facts(self, Observation seen) except -1:
        cdef const Word* at = seen.cells
        cdef size_t relation, count, _fact
        while at < seen.cells + seen.size:
            relation, count = group_relation(at[0]), group_count(at[0])
            at += 1
            for _fact in range(count):
                self.put_known(self.fact(relation, at))
                at += relations[relation].arity
        return 0

    cdef int put_choices(self, size_t first, size_t end) except -1:
        cdef bint even = True
        cdef size_t row
        cdef Record* digits = NULL
        cdef float probability
        self.put(b"legal([")
        for row in range(first, end):
            if row > first:
                self.put(b",")
            self.put_known(self.action(self.examples.actions[row]))
            if row < self.examples.action_records.size():
                even &= self.examples.action_records[row].probability == self.examples.action_records[first].probability
        if not even:
            self.put(b"]). rrl_probabilities([")
            for row in range(first, end):
                probability = self.examples.action_records[row].probability
                if row == first or probability != self.examples.action_records[row - 1].probability:
                    digits = self.number(probability, 6)
                if row > first:
                    self.put(b",")
                self.put_known(digits)
        return 0

    cdef inline Record* action(self, Term term) except NULL:
        cdef Word[2] key = [<Word>ACTION, term]
        cdef Record* record = intern(&self.known, key, 2)
        if not record.second:
            self.begin(record)
            write_term(self.texts, term)
            self.end(record)
        return record

    cdef inline Record* number(self, double value, int digits) except NULL:
        cdef Word[3] key = [<Word>NUMBER, float_term(value), <Word>digits]
        cdef Record* record = intern(&self.known, key, 3)
        if not record.second:
            self.begin(record)
            write_number(self.texts, value, digits)
            self.end(record)
        return record

    cdef inline Record* fact(self, size_t relation, const Term* arguments) except NULL:
        cdef size_t size = relations[relation].arity + 1, i
        if self.key.size() < size:
            self.key.resize(size)
        self.key[0] = FACT + relation
        for i in range(1, size):
            self.key[i] = arguments[i - 1]
        cdef Record* record = intern(&self.known, self.key.data(), size)
        if not record.second:
            self.begin(record)
            write_fact(self.texts, relations[relation], arguments)
            self.end(record)
        return record

    cdef int begin(self, Record* record) except -1:
        record.first = max(self.texts.size(), <size_t>SHORT) - SHORT
        self.texts.resize(record.first)
        return 0

    cdef int end(self, Record* record) except -1:
        record.second = self.texts.size() - record.first
        self.texts.resize(self.texts.size() + SHORT)
        return 0

    cdef inline char* claim(self, size_t length) except NULL:
        """The next bytes of the output. SHORT more may be overwritten."""
        self.used += length
        if self.used + SHORT > self.out.size():
            self.out.resize(2 * self.used + SHORT)
        return self.out.data() + self.used - length

    cdef inline int put_known(self, const Record* record) except -1:
        cdef char* target = self.claim(record.second)
        if record.second <= SHORT:
            memcpy(target, self.texts.data() + record.first, SHORT)
        else:
            memcpy(target, self.texts.data() + record.first, record.second)
        return 0

    cdef inline int put(self, const char* text) except -1:
        cdef char* target = self.claim(strlen(text))
        memcpy(target, text, strlen(text))
        return 0

    cdef int put_count(self, size_t count) except -1:
        if count > 9:
            self.put_count(count // 10)
        self.claim(1)[0] = c"0" + count % 10
        return 0
