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
    UNPACK  # the arguments of operand 0, if its name is operand 1 (NOTHING for a list) and its arity `target`
    MEMBER  # the items of the list in operand 0
    LEGAL  # the legal actions
    # These put a value in slot `target`.
    ACTION
    SET
    BETWEEN  # with a third operand, only checks that
    COMPUTE  # operator `other` on the operands
    APPLY  # primitive `other` on the operands
    BUILD  # the compound that operand 0 names, of the other operands; with NOTHING for a name, their list
    GATHER  # the list of what the program at `other` collects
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
    GIVE_UP  # only Prolog can say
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
    SIFT  # likewise, for each set that has an object which passes a test: see `sift` in joins.pyx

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
    REMAINDER  # from here to BIT_COUNT, of integers only
    FLOORED_QUOTIENT
    COMMON_DIVISOR
    BIT_AND
    BIT_OR
    BIT_XOR
    SHIFT_LEFT
    SHIFT_RIGHT
    HIGHEST_BIT
    LOWEST_BIT
    BIT_COUNT
    POWER  # **
    WHOLE_POWER  # ^
    SIGN
    TRUNCATE
    FLOOR
    CEILING
    ROUND
    TO_FLOAT
    SQUARE_ROOT
    EXPONENTIAL
    LOGARITHM
    SINE
    COSINE
    ANGLE  # atan2
    LESS
    AT_MOST
    EQUAL
    UNEQUAL

cpdef enum Primitive:
    HEAD
    TAIL
    PREPEND  # [First|Second]
    CATEGORY  # see `category` in primitives.pxd
    ORDER  # -1, 0 or 1, by the standard order of terms
    LENGTH  # from here on, the first operand must be a list
    ITEM  # at a place, counted from 0
    TAKE  # so many items
    DROP  # all but those
    JOIN
    REVERSE
    SORT  # see `sorted_list` in primitives.pxd

cpdef enum Route:
    RULES  # run the program at `entry`; Prolog takes over if it meets something that it is not sure of
    BUILT_IN  # the same, but it counts as part of the query that calls it
    CLOSURE  # all that is reached by repeating procedure `entry`
    DISTANCES  # the same, each with its least number of steps; Prolog can take over, as from RULES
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
    int other  # a second operation, an `Operator` or a `Primitive`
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
    cdef bint closes  # some relation in them is a transitive closure
    cdef readonly int widest_frame  # of the programs that are run directly or entered
