# Trees for prediction. Equal tests are shared between nodes and trees, and each is run once a row, or once a state.

from libc.stdint cimport uint64_t
from libcpp.vector cimport vector

from rrl.native.facts cimport Observation
from rrl.native.joins cimport Machine
from rrl.native.keymap cimport KeyMap
from rrl.native.terms cimport Term

cdef struct Test:
    uint64_t stamp  # when the result was found; 0 if part of it is only in the machine's `large`
    double bounds[2]  # the least and the greatest of its number; a yes-or-no test has 1 for both if it holds
    bint several  # its variables have more than one binding
    bint per_row  # it depends on the action, and so is run again for each row of a state
    bint numeric  # it gives a number to compare with a threshold
    int entry  # its program in the machine
    int first_input  # in `inputs`, which point into `values`
    int input_count  # variables that tests above it have bound
    int first_output  # in `values`
    int output_count  # variables that it binds for tests below

cdef struct Node:
    double threshold  # or a leaf's value
    uint64_t bit  # marks, further down, that this test's variables had several bindings
    int test  # -1 at a leaf
    bint at_most  # the number must be at most the threshold, and not at least
    int yes  # the next node if the test holds
    int no  # and if it fails


cdef class Forest:
    cdef Machine machine  # runs the tests
    cdef object widen  # (node, bits) -> the test to run when the tests with these bits gave several bindings
    cdef vector[Test] tests  # each distinct test once
    cdef vector[Node] nodes  # of all the trees; a tree is known by its root
    cdef size_t last_child  # the highest node that any other leads to
    cdef vector[int] inputs  # the tests' inputs, as places in `values`
    cdef vector[Term] values  # the bindings that tests have found for the present row
    cdef KeyMap widened  # remembers the answers of `widen`
    cdef uint64_t stamps[2]  # count the states and the rows so far, to tell which results are stale

    cdef int load(self, Observation seen) except -1 nogil
    cdef void consider(self, Term action) noexcept nogil
    cdef int evaluate(self, Test* test) except -1 nogil
    cdef int widened_test(self, int node, uint64_t bits) except -1 nogil
    cdef int large_passes(self, const Node* node) except -1 nogil
    cdef int leaf(self, int node) except -1 nogil
    cdef double score(self, vector[int]& roots, Term action) except? -1 nogil
