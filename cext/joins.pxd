# The machine that runs compiled tests. It solves a query by backtracking, as Prolog does, but on ground terms in slots.
# A slot holds the value of one variable, and a frame is the slots of one clause or query.

from libc.stdint cimport uint64_t, uintptr_t
from libcpp.pair cimport pair
from libcpp.vector cimport vector

from rrl.native.bitsets cimport BitSets
from rrl.native.building cimport TermBuilder
from rrl.native.facts cimport Observation
from rrl.native.keymap cimport KeyMap, Record, Word
from rrl.native.program cimport Operation, Procedure, Program, Table
from rrl.native.terms cimport Term

cdef enum Status:
    MORE  # go on to the next solution; being 0, it lets `or` chain two runs
    FOUND
    PRUNED  # by a cut
    UNSURE  # only Prolog can say

cdef struct BigNumber:  # a big integer or a rational, which no range can hold exactly
    double* range  # that it belongs to
    Term number

cdef struct Answers:  # of a procedure
    Table table
    int lifetime  # of an index on them

cdef struct Fleeting:  # answers that hold for ever, but have terms that last only for the state
    Record* record
    size_t size  # terms

cdef enum Listing:  # of the state's relations in the bit sets
    UNTRIED
    LISTED
    UNLISTABLE


cdef class Fallback:
    # Answers what the engine cannot. Returns the number of answers; or -2 if it has none to give, unless `final`.
    cdef int ask(self, int procedure, const Term* inputs, int count, Observation* seen, Term action,
                 vector[Word]* answers, bint final) except -1 nogil
    cdef void forget(self) noexcept nogil


cdef class Machine:
    cdef Program program  # shared with other machines
    cdef Fallback fallback  # for goals that stay in Prolog; a bare `Fallback` on a thread that cannot call it
    cdef Observation seen  # the state and legal actions that are loaded
    cdef Term action  # the one that the present row is about
    cdef vector[Table] facts  # by relation
    cdef vector[int] loaded  # the relations that have facts now
    cdef KeyMap memories[3]  # answers and indexes, by lifetime
    cdef TermBuilder builder  # of the lists and compounds that tests make in this state
    cdef vector[Fleeting] fleeting  # among the lasting memories
    cdef KeyMap visited  # for FRESH
    cdef Word* slots  # the stack of frames; callers put a program's inputs at its start
    cdef Word* top  # the first free slot
    cdef int depth  # of the running calls of procedures
    cdef uintptr_t stack_start  # of the C stack, when the running program began
    cdef vector[Word] pending  # answers of the running procedures
    cdef size_t answer_count  # of the innermost running procedure
    cdef readonly size_t questions  # put to Prolog about a state: a measure of time that is the same in every run
    cdef readonly vector[pair[size_t, double]] waits  # by procedure: how often Prolog was asked, and its seconds
    cdef Term culprit  # the last term that should have been a number
    cdef BitSets bits  # the state's relations as bit sets, unless it is very large
    cdef vector[uint64_t] sets  # the memory behind `bits`
    cdef Listing listing  # whether `bits` holds the present state
    cdef size_t related  # how many pairs of objects are in the bit sets
    cdef size_t setbacks, respite  # consecutive states too large for the bit sets; states to skip for that
    # Where results go.
    cdef uint64_t* flags  # the row's bits, one for each yes-or-no candidate
    cdef int flag_offset  # of the running family's flags among those
    cdef double* ranges  # least and greatest of each number
    cdef vector[BigNumber] large  # numbers that were found but do not fit `ranges`
    cdef bint witnessed  # the query has had a solution
    cdef vector[Term] witness  # the first solution's bindings
    cdef vector[char] varies  # by variable: a later solution bound it otherwise
    cdef vector[Term] bag  # the values that COLLECT has met, less those that GATHER has taken

    cdef int load(self, Observation seen) except -1 nogil
    cdef void consider(self, Term action) noexcept nogil
    cdef void unload(self) noexcept nogil
    cdef int solve(self, int entry) except -1 nogil
    cdef int run(self, int at, Word* frame) except -1 nogil
    cdef inline int scan(self, const Operation* step, Table table, size_t width, int life, Word* frame) except -1 nogil
    cdef int look_up(self, const Operation* step, Table table, size_t width, int life, Word* frame) except -1 nogil
    cdef int control(self, const Operation* step, Word* frame) except -1 nogil
    cdef int construct(self, const Operation* step, Word* frame) except -1 nogil
    cdef int list_state(self, size_t words) except -1 nogil
    cdef inline int find_sets(self, int count, const Word* frame, const uint64_t** sets) except -1 nogil
    cdef inline int sweep(self, const Operation* step, const Word* frame) except -1 nogil
    cdef int sift(self, const Operation* step, Word* frame) except -1 nogil
    cdef int call(self, int number, const Term* inputs, int count, Answers* answers) except -1 nogil
    cdef int answer(self, int number, const Term* inputs, int count, int life, Record* record) except -1 nogil
    cdef int ask(self, int number, const Term* inputs, int count) except -1 nogil
    cdef void keep_fleeting(self) noexcept nogil
    cdef int derive(self, Procedure* procedure, const Term* inputs, int count) except -1 nogil
    cdef int reach(self, int edge, Term source, size_t width) except -1 nogil
    cdef Term delegate(self, int operator, Term left, Term right) except? 0 nogil
    cdef int complain(self) except -1 nogil
