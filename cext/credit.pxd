# The accounts of one episode: what each team was paid, and which recorded decisions get the credit. Time counts the
# choices among several actions, by any agent.

from libcpp.vector cimport vector

from rrl.native.examples cimport Examples
from rrl.native.terms cimport Term

cdef struct Account:  # a team's
    Term team  # its name
    double paid  # in this episode
    double score  # the last that was reported
    bint scored  # one has been reported

cdef struct LastDecision:  # an agent's last recorded decision, which awaits its successor
    Term agent  # its name
    int account  # its team's place in `accounts`
    int decision  # its number among the examples, or -1

cdef struct Recorded:  # a recorded decision
    int account
    int time  # the choices among several actions, by any agent, up to and including this decision


cdef class CreditTracker:
    cdef Examples examples  # where the decisions are
    cdef double decay  # the discount of credit, for each step of time
    cdef vector[Account] accounts  # one for each team
    cdef vector[vector[double]] gains  # by account and time: rewards plus changes in score
    cdef vector[LastDecision] last_decisions  # one for each agent
    cdef vector[Recorded] recorded  # the decisions of this episode, in order
    cdef int time  # now

    cdef int account(self, Term team) except -1 nogil
    cdef int credit(self, int account, double gain) except -1 nogil
    cdef int pay(self, Term team, double reward, bint credited) except -1 nogil
    cdef int rescore(self, Term team, double score) except -1 nogil
    cdef int enter(self, Term agent, Term team, int step) except -1 nogil
    cdef int end_episode(self, bint terminal) except -1 nogil
