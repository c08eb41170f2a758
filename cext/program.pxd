# Compiled tests. A program is a graph of operations on a frame of slots; each continues with `next` once per solution.
# Which slots are bound is known when compiling, so nothing is ever unified or undone.

from libcpp.vector cimport vector

from rrl.native.keymap cimport KeyMap, Word
from rrl.native.terms cimport Term

cpdef enum Code:
    # These match tuples against `checks` and bind `outputs`.
    FACTS  # the state's facts of relation `target`
    TABLE  # the static table `target`
    CALL  # the answers of procedure `target` for `operands`
    UNPACK  # the arguments of operand 0, if its name is operand 1 and its arity is `target`
    MEMBER  # the items of the list in operand 0
    LEGAL  # the legal actions
    # These put a value in slot `target`.
    ACTION
    SET
    BETWEEN  # with a third operand, only checks that
    COMPUTE  # operator `other` on the operands
    # Conditions.
    SAME
    COMPARE  # with operator `other`
    FRESH  # the operands have not come by here before, in this run
    # Control.
    EITHER  # `next`, and then `other`
    BRANCH  # `next` if the program at `target` succeeds, or else `other`
    EXHAUST  # every solution of the program at `target`, and then `next`
    EACH_ACTION  # `next` with each legal action in the action's place
    CUT
    SUCCEED
    FAIL
    # Results.
    FOLD  # combine operand 0 into slot `target` with operator `other`
    ANSWER  # the operands answer the running procedure; stop if `target`
    WITNESS  # remember the operands, and which of them vary; stop at the first that does if `target`
    COLLECT  # add operand 0 to the machine's bag
    ALL  # run each program in `operands`
    ENTER  # run the program at `target` on the operands, its flags offset by `next` and its numbers by `other`
    FLAG  # set flag `target`
    NUMBER  # widen the range of number `target` to operand 0
    # Bit sets.
    RELATE  # put the two operands in view `target`
    CLOSE  # make view `target` transitive
    DIAGONAL  # put in view `target` the objects that view `other` relates to themselves
    SWEEP  # set a flag for each intersection in `operands`, of `target` given slots; failing that, run `other`

cpdef enum Operator:
    ADD
    SUBTRACT
    MULTIPLY
    DIVIDE
    QUOTIENT
    MODULO
    MINIMUM
    MAXIMUM
    ABSOLUTE
    LESS
    AT_MOST
    EQUAL
    UNEQUAL

cpdef enum Route:
    RULES  # run the program at `entry`; Prolog takes over if it meets something that it is not sure of
    BUILT_IN  # the same, but it counts as part of the query that calls it
    CLOSURE  # all that is reached by repeating procedure `entry`
    PROLOG

cpdef enum Lifetime:  # how long an answer holds
    FOREVER
    STATE
    ROW
    CALL_ONLY  # it is never recalled

cdef enum:
    WIDEST = 60  # inputs of a procedure, and checks of an operation
    STACK_SLOTS = 1 << 20
    MOST_SLOTS = STACK_SLOTS // 8  # of one frame; the few frames of a query need no check as it runs

cdef struct Column:
    Word position  # in the tuple that is matched
    Term term  # a constant or a slot

cdef struct Operation:
    int code  # a `Code`, which says what the other fields mean
    int next  # the operation to go on with
    int other  # a second operation, or an `Operator`
    int target  # a slot, relation, table, procedure or operation
    int operand_count
    int check_count
    int output_count
    bint once  # one match is as good as all
    Term* operands  # constants or slots
    Column* checks  # columns that must equal their term
    Column* outputs  # columns whose value goes into a slot

cdef struct Procedure:
    int route  # a `Route`
    int lifetime  # a `Lifetime`
    int entry  # its first operation
    int frame  # slots
    int width  # terms in an answer

cdef struct Table:
    const Term* cells  # the tuples one after another
    size_t count  # tuples


cdef class Program:
    cdef vector[Operation] operations  # a program is known by the number of its first operation
    cdef vector[Procedure] procedures  # a predicate, with a pattern of bound arguments, whose answers are remembered
    cdef vector[Table] tables  # ground facts of the knowledge base
    cdef vector[int] table_widths  # by table: its arity
    cdef vector[char] wanted  # by relation: some operation reads it
    cdef KeyMap memory  # its arena holds the operands and the tables
    cdef int listing  # the program that fills the bit sets
    cdef public int arithmetic  # the procedure by which Prolog applies an operator to two terms
    cdef size_t views  # in the bit sets: see bitsets.pxd
    cdef bint lists_by_row  # some relation in them depends on the action
    cdef readonly int widest_frame  # of the programs that are run directly or entered
