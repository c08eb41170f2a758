# The accounts of one episode: who was paid what, and which recorded decisions get the credit.

from libcpp.vector cimport vector

from rrl.native.examples cimport Examples
from rrl.native.terms cimport Term

cdef struct Account:  # a team's
    Term team
    double paid
    double score
    bint scored

cdef struct Chain:  # an agent's last recorded decision, which awaits its successor
    Term agent
    int account
    int decision

cdef struct Entry:  # a recorded decision
    int account
    int time  # the choices made before it, by anyone, and it too if it was one


cdef class Ledger:
    cdef Examples examples
    cdef double decay
    cdef vector[Account] accounts
    cdef vector[vector[double]] gains  # by account and time
    cdef vector[Chain] chains
    cdef vector[Entry] entries
    cdef int time

    cdef int account(self, Term team) except -1 nogil
    cdef int credit(self, int account, double gain) except -1 nogil
    cdef int pay(self, Term team, double reward, bint credited) except -1 nogil
    cdef int rescore(self, Term team, double score) except -1 nogil
    cdef int enter(self, Term agent, Term team, int step) except -1 nogil
    cdef int settle(self, bint terminal) except -1 nogil
