"""The store of examples."""

cimport cython
from cpython cimport array
from libc.math cimport NAN
from libc.string cimport memcpy

from rrl.native.facts cimport Relation, StateBuilder, group_count, group_relation, relations
from rrl.native.terms cimport NOTHING, from_python, to_python

import array as arrays

from rrl.native.terms import Refusal

ENDED = TERMINAL
# Each names adjacent fields of a struct, in their order.
NOTE_REALS, NOTE_NUMBERS = ("qvalue", "reward", "gain", "credit"), ("chosen", "successor", "episode", "step")
ODDS = ("probability", "score")

cdef StateBuilder builder = StateBuilder()


cdef object as_array(str code, const void* data, size_t size):
    cdef array.array copy = array.clone(arrays.array(code), size, False)
    if size:
        memcpy(copy.data.as_voidptr, data, size * copy.itemsize)
    return copy


@cython.final
cdef class Examples:
    def __cinit__(self, int episodes=0):
        """Episodes that are added get numbers from `episodes` on."""
        self.episodes = episodes
        self.cell_starts.push_back(0)
        self.row_starts.push_back(0)

    def __len__(self):
        return self.notes.size()

    @property
    def observations(self):
        """How many states were only observed."""
        cdef size_t count = 0, i
        for i in range(self.notes.size()):
            count += self.notes[i].chosen < 0
        return count

    def __reduce__(self):
        from rrl.native.packing import pack, unpack

        return unpack, pack(self)

    cdef Note* close(self, const Term* actions, size_t count, int chosen) except NULL nogil:
        """End a decision whose state has been appended to the cells."""
        cdef size_t i
        if chosen >= 0:
            chosen += self.actions.size()
        for i in range(count):
            self.actions.push_back(actions[i])
            self.owners.push_back(self.notes.size())
        self.cell_starts.push_back(self.cells.size())
        self.row_starts.push_back(self.actions.size())
        self.notes.push_back(Note(NAN, 0, 0, NAN, chosen, UNSEEN, 0, 0))
        return &self.notes.back()

    cdef int pad_odds(self, size_t decisions) except -1 nogil:
        """Give even odds to those of the first decisions that have none. Random play need not store any."""
        cdef int owner
        while self.odds.size() < <size_t>self.row_starts[decisions]:
            owner = self.owners[self.odds.size()]
            self.odds.push_back(Odds(1.0 / (self.row_starts[owner + 1] - self.row_starts[owner]), 0))
        return 0

    cdef int append(self, Examples other, int decision, bint link) except -1:
        cdef Situation seen = other.situation(decision)
        cdef Note note = other.notes[decision]
        cdef int first = other.row_starts[decision]
        cdef int shift = self.notes.size() - decision
        cdef size_t i
        if <size_t>first < other.odds.size():
            self.pad_odds(self.notes.size())
            for i in range(seen.action_count):
                self.odds.push_back(other.odds[first + i])
        self.cells.insert(self.cells.end(), <Word*>seen.cells, <Word*>seen.cells + seen.size)
        cdef Note* copy = self.close(seen.actions, seen.action_count, note.chosen - first if note.chosen >= 0 else -1)
        note.chosen = copy.chosen
        note.episode += self.episodes
        if note.successor >= 0:
            note.successor = note.successor + shift if link else UNSEEN
        copy[0] = note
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
        self.notes.reserve(<size_t>(factor * self.notes.size()))

    def extend(self, Examples other not None):
        cdef size_t decision
        if other is self:
            raise ValueError("examples cannot extend themselves")
        for decision in range(other.notes.size()):
            self.append(other, decision, True)
        self.episodes += other.episodes

    def take(self, decisions):
        cdef Examples taken = Examples()
        for decision in decisions:
            taken.append(self, range(self.notes.size())[decision], False)
        return taken

    def facts(self, decision):
        cdef Situation seen = self.situation(range(self.notes.size())[decision])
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
        cdef Note note
        cdef size_t i
        cdef size_t field
        if name == "owner":
            return as_array("i", self.owners.data(), self.owners.size())
        if name == "row_start":
            return as_array("i", self.row_starts.data(), self.row_starts.size())
        if name in ODDS:
            self.pad_odds(self.notes.size())
            field = ODDS.index(name)
            for i in range(self.odds.size()):
                reals.push_back((<float*>&self.odds[i])[field])
        elif name in NOTE_NUMBERS:
            field = NOTE_NUMBERS.index(name)
            for note in self.notes:
                numbers.push_back((&note.chosen)[field])
            return as_array("i", numbers.data(), numbers.size())
        elif name in NOTE_REALS:
            field = NOTE_REALS.index(name)
            for note in self.notes:
                reals.push_back((&note.qvalue)[field])
        else:
            raise Refusal(f"there is no column {name}; choose from {', '.join(NOTE_REALS + NOTE_NUMBERS + ODDS)}")
        return as_array("d", reals.data(), reals.size())

    def set_column(self, str name, const double[::1] values):
        cdef size_t field = NOTE_REALS.index(name)
        cdef size_t i
        if <size_t>values.shape[0] != self.notes.size():
            raise ValueError("one value is needed for each decision")
        for i in range(self.notes.size()):
            (&self.notes[i].qvalue)[field] = values[i]
