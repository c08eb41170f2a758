from libc.stdint cimport uint64_t
from libcpp.vector cimport vector

from rrl.native.examples cimport Examples
from rrl.native.facts cimport StateBuilder
from rrl.native.forest cimport Forest
from rrl.native.keymap cimport Word
from rrl.native.ledger cimport Ledger
from rrl.native.terms cimport Term

cdef struct Player:
    int strategy
    double amount

cdef struct Turn:
    int player
    Term agent
    Term team
    int step
    int advice  # the action that a script or a person wants, or -1
    bint record
    size_t action_count


cdef class Referee:
    cdef Forest forest
    cdef vector[Player] players
    cdef vector[vector[int]] roots  # by player; none for one who has no policy
    cdef uint64_t random
    cdef Ledger ledger
    cdef readonly Examples examples
    # The caller fills these before a decision, if `looks` says that they are needed.
    cdef StateBuilder builder
    cdef vector[Term] actions
    cdef vector[Word] cells
    cdef vector[double] values
    cdef vector[double] odds

    cdef bint looks(self, Turn* turn) noexcept nogil
    cdef int decide(self, Turn* turn) except -1 nogil
    cdef int observe(self, Term agent, Term team, int step) except -1 nogil
