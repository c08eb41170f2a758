# Action selection. A player is known by its place in `players`.

from libc.stdint cimport uint64_t
from libcpp.vector cimport vector

from rrl.native.examples cimport Examples
from rrl.native.facts cimport StateBuilder
from rrl.native.forest cimport Forest
from rrl.native.keymap cimport Word
from rrl.native.credit cimport CreditTracker
from rrl.native.terms cimport Term

cdef struct Player:
    int strategy  # a `Strategy` of exploration
    double amount  # that strategy's epsilon, temperature or k

cdef struct Request:  # for one decision
    int player  # who is to choose
    Term agent
    Term team
    int step  # the decisions of the episode so far
    int advice  # the action that a script or a person wants, or -1
    bint record  # make an example of it
    size_t action_count


cdef class ActionSelector:
    cdef readonly Forest forest  # holds the players' trees
    cdef vector[Player] players
    cdef vector[vector[int]] roots  # by player; none for one who has no policy
    cdef public uint64_t random  # the generator's state
    cdef CreditTracker tracker  # assigns the rewards
    cdef readonly Examples examples  # all that has been recorded
    # The caller fills these before a decision, if `needs_facts` says that they are needed.
    cdef StateBuilder builder
    cdef vector[Term] actions
    cdef vector[Word] cells  # the state, if it is not recorded
    cdef vector[double] values  # by legal action: its score
    cdef vector[double] probabilities  # and its chance

    cdef bint needs_facts(self, Request* request) noexcept nogil
    cdef inline bint uses_trees(self, Request* request) noexcept nogil
    cdef int decide(self, Request* request) except -1 nogil
    cdef int score_actions(self, size_t player, const Word* cells, size_t size) except -1 nogil
    cdef int score_unrecorded(self, size_t player) except -1 nogil
    cdef int pick(self, size_t player) except -1 nogil
    cdef int unsure(self, size_t player, size_t judge) except -1 nogil
    cdef int observe(self, Term agent, Term team, int step) except -1 nogil
