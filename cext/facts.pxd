# A state is a run of words: for each relation, a header (relation << 32 | facts), then the facts' arguments.

from libc.stdint cimport uint32_t
from libcpp.vector cimport vector

from rrl.native.keymap cimport Word
from rrl.native.terms cimport Term

cdef struct Relation:
    Term name  # an atom; or for a fact such as f(), which is not the fact f, the whole fact
    size_t arity  # arguments of each fact

cdef struct Observation:  # what an agent decides on
    const Word* cells  # the state's words
    size_t size  # how many those are
    const Term* actions  # the legal ones
    size_t action_count  # at least 1

cdef enum:
    MOST_FACTS = 1000000
    MOST_ACTIONS = 2000000

cdef vector[Relation] relations  # all that this process has met; a relation is known by its place here

cdef int relation_number(Term name, size_t arity) except -1 nogil


cdef inline uint32_t group_relation(Word header) noexcept nogil:
    return header >> 32


cdef inline uint32_t group_count(Word header) noexcept nogil:
    return <uint32_t>header


cdef class StateBuilder:
    cdef vector[vector[Word]] groups  # by relation: its header, then its arguments
    cdef vector[int] order  # relations as they first appeared, so that no process's numbering shows
    cdef size_t count  # facts so far

    cdef void start(self) noexcept nogil
    cdef int add(self, int relation, const Term* arguments) except -1 nogil
    cdef int add_python(self, object facts) except -1
    cdef int finish(self, vector[Word]& cells) except -1 nogil
