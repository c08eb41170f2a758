# Decisions, each a state with its legal actions. A row is one action of one decision, numbered across all decisions.

from libcpp.vector cimport vector

from rrl.native.facts cimport Situation
from rrl.native.keymap cimport Word
from rrl.native.terms cimport Term

cdef enum:
    TERMINAL = -1  # as a successor: the episode really ended
    UNSEEN = -2  # as a successor: the episode was cut off

cdef struct Note:  # what is known of a decision
    double qvalue
    double reward  # until the successor
    double gain  # the same, with the change in score
    double credit  # discounted sum of later gains
    int chosen  # its row, or -1 if the state was only observed
    int successor  # the same agent's next decision, TERMINAL or UNSEEN
    int episode
    int step

cdef struct Odds:  # what the policy thought of a row
    float probability
    float score


cdef class Examples:
    cdef vector[Word] cells
    cdef vector[size_t] cell_starts  # one more than the decisions
    cdef vector[Term] actions
    cdef vector[int] row_starts  # one more than the decisions
    cdef vector[int] owners  # each row's decision
    cdef vector[Note] notes
    cdef vector[Odds] odds  # may be shorter than the rows: see pad_odds
    cdef readonly int episodes

    cdef Note* close(self, const Term* actions, size_t count, int chosen) except NULL nogil
    cdef int pad_odds(self, size_t decisions) except -1 nogil
    cdef int append(self, Examples other, int decision, bint link) except -1

    cdef inline Situation situation(self, int decision) noexcept nogil:
        return Situation(
            self.cells.data() + self.cell_starts[decision],
            self.cell_starts[decision + 1] - self.cell_starts[decision],
            self.actions.data() + self.row_starts[decision],
            self.row_starts[decision + 1] - self.row_starts[decision],
        )


cdef object as_array(str code, const void* data, size_t size)
