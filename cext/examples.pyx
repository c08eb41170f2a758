"""The store of examples."""

cimport cython
from cpython cimport array
from libc.math cimport NAN
from libc.string cimport memcpy

from rrl.native.facts cimport Relation, StateBuilder, group_count, group_relation, relations
from rrl.native.terms cimport NOTHING, from_python, to_python

import array as arrays

from rrl.native.terms import UnsupportedData

ENDED = TERMINAL
# Each names adjacent fields of a struct, in their order.
REAL_COLUMNS, WHOLE_COLUMNS = ("qvalue", "reward", "gain", "credit"), ("chosen", "successor", "episode", "step")
ACTION_COLUMNS = ("probability", "score")

cdef StateBuilder builder = StateBuilder()


cdef object as_array(str code, const void* data, size_t size):
    cdef array.array copy = array.clone(arrays.array(code), size, False)
    if size:
        memcpy(copy.data.as_voidptr, data, size * copy.itemsize)
    return copy


@cython.final
cdef class Examples:
    """Recorded decisions, each with its state, its legal actions, the action taken and what followed.

    A row is one legal action of one decision. Decisions and rows are numbered in the order they were added, and keep
    their numbers.
    """

    def __cinit__(self, int episodes=0):
        """Episodes that are added get numbers from `episodes` on."""
        self.episodes = episodes
        self.cell_starts.push_back(0)
        self.row_starts.push_back(0)

    def __len__(self):
        return self.records.size()

    @property
    def rows(self):
        return self.actions.size()

    @property
    def observations(self):
        """How many states were only observed."""
        cdef size_t count = 0, i
        for i in range(self.records.size()):
            count += self.records[i].chosen < 0
        return count

    def __reduce__(self):
        from rrl.native.packing import pack, unpack

        return unpack, pack(self)

    cdef DecisionRecord* close(self, const Term* actions, size_t count, int chosen) except NULL nogil:
        """End a decision whose state has been appended to the cells."""
        if chosen >= 0:
            chosen += self.actions.size()
        self.actions.insert(self.actions.end(), <Term*>actions, <Term*>actions + count)
        self.owners.resize(self.actions.size(), self.records.size())
        self.cell_starts.push_back(self.cells.size())
        self.row_starts.push_back(self.actions.size())
        self.records.push_back(DecisionRecord(NAN, 0, 0, NAN, chosen, UNSEEN, 0, 0))
        return &self.records.back()

    cdef int pad_action_records(self, size_t decisions) except -1 nogil:
        """Give equal probabilities to those of the first decisions that have none, as random play stores none."""
        cdef int owner
        while self.action_records.size() < <size_t>self.row_starts[decisions]:
            owner = self.owners[self.action_records.size()]
            self.action_records.push_back(ActionRecord(1.0 / (self.row_starts[owner + 1] - self.row_starts[owner]), 0))
        return 0

    cdef int append(self, Examples other, int decision, bint link) except -1:
        cdef Observation seen = other.observation(decision)
        cdef DecisionRecord record = other.records[decision]
        cdef int first = other.row_starts[decision]
        cdef int shift = self.records.size() - decision
        cdef ActionRecord* given
        if <size_t>first < other.action_records.size():
            self.pad_action_records(self.records.size())
            given = &other.action_records[first]
            self.action_records.insert(self.action_records.end(), given, given + seen.action_count)
        self.cells.insert(self.cells.end(), <Word*>seen.cells, <Word*>seen.cells + seen.size)
        cdef int chosen = record.chosen - first if record.chosen >= 0 else -1
        cdef DecisionRecord* copy = self.close(seen.actions, seen.action_count, chosen)
        record.chosen = copy.chosen
        record.episode += self.episodes
        if record.successor >= 0:
            record.successor = record.successor + shift if link else UNSEEN
        copy[0] = record
        return 0

    def add(self, facts, actions=(), int chosen=0, double qvalue=NAN):
        cdef vector[Term] terms = [from_python(action) for action in actions] or [NOTHING]
        if not -1 <= chosen < <int>terms.size():
            raise IndexError("the chosen action is not among the actions")
        builder.start()
        builder.add_python(facts)
        builder.finish(self.cells)
        self.close(terms.data(), terms.size(), chosen).qvalue = qvalue

    def reserve(self, double factor):
        """Make room for so many times what is here, which saves copying it while it grows."""
        self.cells.reserve(<size_t>(factor * self.cells.size()))
        self.cell_starts.reserve(<size_t>(factor * self.cell_starts.size()))
        self.actions.reserve(<size_t>(factor * self.actions.size()))
        self.row_starts.reserve(<size_t>(factor * self.row_starts.size()))
        self.owners.reserve(<size_t>(factor * self.owners.size()))
        self.action_records.reserve(<size_t>(factor * self.action_records.size()))
        self.records.reserve(<size_t>(factor * self.records.size()))

    def extend(self, Examples other not None):
        cdef size_t decision
        if other is self:
            raise ValueError("examples cannot extend themselves")
        for decision in range(other.records.size()):
            self.append(other, decision, True)
        self.episodes += other.episodes

    def take(self, decisions):
        cdef Examples taken = Examples()
        for decision in decisions:
            taken.append(self, range(self.records.size())[decision], False)
        return taken

    def facts(self, decision):
        cdef Observation seen = self.observation(range(self.records.size())[decision])
        cdef const Word* at = seen.cells
        cdef Relation relation
        cdef size_t i
        facts = []
        while at < seen.cells + seen.size:
            relation, count = relations[group_relation(at[0])], group_count(at[0])
            name = to_python(relation.name)
            at += 1
            for _ in range(count):
                facts.append((name, *[to_python(at[i]) for i in range(relation.arity)]) if relation.arity else name)
                at += relation.arity
        return facts

    def action(self, size_t row):
        return to_python(self.actions.at(row))

    def column(self, str name):
        cdef vector[double] reals
        cdef vector[int] numbers
        cdef DecisionRecord record
        cdef size_t i
        cdef size_t field
        if name == "owner":
            return as_array("i", self.owners.data(), self.owners.size())
        if name == "row_start":
            return as_array("i", self.row_starts.data(), self.row_starts.size())
        if name in ACTION_COLUMNS:
            self.pad_action_records(self.records.size())
            field = ACTION_COLUMNS.index(name)
            for i in range(self.action_records.size()):
                reals.push_back((<float*>&self.action_records[i])[field])
        elif name in WHOLE_COLUMNS:
            field = WHOLE_COLUMNS.index(name)
            for record in self.records:
                numbers.push_back((&record.chosen)[field])
            return as_array("i", numbers.data(), numbers.size())
        elif name in REAL_COLUMNS:
            field = REAL_COLUMNS.index(name)
            for record in self.records:
                reals.push_back((&record.qvalue)[field])
        else:
            known = ", ".join(REAL_COLUMNS + WHOLE_COLUMNS + ACTION_COLUMNS)
            raise UnsupportedData(f"there is no column {name}; choose from {known}")
        return as_array("d", reals.data(), reals.size())

    def set_column(self, str name, const double[::1] values):
        cdef size_t field = REAL_COLUMNS.index(name)
        cdef size_t i
        if <size_t>values.shape[0] != self.records.size():
            raise ValueError("one value is needed for each decision")
        for i in range(self.records.size()):
            (&self.records[i].qvalue)[field] = values[i]
