# Trees for prediction. Equal tests are shared between nodes and trees, and each is run once a row, or once a state.

from libc.stdint cimport uint64_t
from libcpp.vector cimport vector

from rrl.native.facts cimport Situation
from rrl.native.joins cimport Machine
from rrl.native.keymap cimport KeyMap
from rrl.native.terms cimport Term

cdef struct Test:
    uint64_t stamp  # when the result was found; 0 if part of it is only in the machine's `large`
    double bounds[2]  # the least and the greatest of its number; a yes-or-no test has 1 for both if it holds
    bint several  # its variables have more than one binding
    bint per_row
    bint numeric
    int entry
    int first_input  # in `inputs`, which point into `values`
    int input_count
    int first_output  # in `values`
    int output_count

cdef struct Node:
    double threshold  # or a leaf's value
    uint64_t bit  # marks, further down, that this test's variables had several bindings
    int test  # -1 at a leaf
    bint at_most
    int yes
    int no


cdef class Forest:
    cdef Machine machine
    cdef object widen  # (node, bits) -> the test to run when the tests with these bits gave several bindings
    cdef vector[Test] tests
    cdef vector[Node] nodes
    cdef size_t last_child  # the highest node that any other leads to
    cdef vector[int] inputs
    cdef vector[Term] values
    cdef KeyMap widened
    cdef uint64_t stamps[2]  # of the state and the row

    cdef int load(self, Situation seen) except -1 nogil
    cdef void consider(self, Term action) noexcept nogil
    cdef int evaluate(self, Test* test) except -1 nogil
    cdef int widened_test(self, int node, uint64_t bits) except -1 nogil
    cdef int large_passes(self, const Node* node) except -1 nogil
    cdef int leaf(self, int node) except -1 nogil
    cdef double score(self, vector[int]& roots, Term action) except? -1 nogil
