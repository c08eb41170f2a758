# Decisions, each a state with its legal actions. A row is one action of one decision, numbered across all decisions.

from libcpp.vector cimport vector

from rrl.native.facts cimport Observation
from rrl.native.keymap cimport Word
from rrl.native.terms cimport Term

cdef enum:
    TERMINAL = -1  # as a successor: the episode really ended
    UNSEEN = -2  # as a successor: the episode was cut off

cdef struct DecisionRecord:  # what is known of a decision
    double qvalue  # of the action taken; NaN if it is not known
    double reward  # paid from this decision until its successor
    double gain  # the same, plus the change in score
    double credit  # discounted sum of later gains
    int chosen  # its row, or -1 if the state was only observed
    int successor  # the same agent's next decision, TERMINAL or UNSEEN
    int episode  # numbered from 0
    int step  # the decisions of the episode before it, by any agent

cdef struct ActionRecord:  # the probability and the score that the policy gave a row
    float probability  # that it was going to be taken
    float score  # the sum of the player's trees


cdef class Examples:
    cdef vector[Word] cells  # the states one after another, each laid out as facts.pxd says
    cdef vector[size_t] cell_starts  # by decision: where its state starts in `cells`; one more entry marks the end
    cdef vector[Term] actions  # by row
    cdef vector[int] row_starts  # by decision: its first row; one more entry marks the end
    cdef vector[int] owners  # each row's decision
    cdef vector[DecisionRecord] records  # by decision
    cdef vector[ActionRecord] action_records  # by row; it may stop short: see pad_action_records
    cdef readonly int episodes  # how many have ended

    cdef DecisionRecord* close(self, const Term* actions, size_t count, int chosen) except NULL nogil
    cdef int pad_action_records(self, size_t decisions) except -1 nogil
    cdef int append(self, Examples other, int decision, bint link) except -1

    cdef inline Observation observation(self, int decision) noexcept nogil:
        return Observation(
            self.cells.data() + self.cell_starts[decision],
            self.cell_starts[decision + 1] - self.cell_starts[decision],
            self.actions.data() + self.row_starts[decision],
            self.row_starts[decision + 1] - self.row_starts[decision],
        )


cdef object as_array(str code, const void* data, size_t size)
