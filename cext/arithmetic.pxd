# Prolog's arithmetic on small numbers. NOTHING, or -1, means that only Prolog can say.

from libc.math cimport fabs, isfinite
from libc.stdint cimport int64_t

from rrl.native.program cimport Operator
from rrl.native.terms cimport (
    NOTHING, Term, fits, float_term, integer_of, integer_term, is_integer, is_number, number_of,
)


cdef inline Term compute_integers(int operator, int64_t left, int64_t right) noexcept nogil:
    cdef int64_t result
    if operator == Operator.ADD:
        result = left + right
    elif operator == Operator.SUBTRACT:
        result = left - right
    elif operator == Operator.MULTIPLY:
        if fabs(<double>left * right) > 1e15:
            return NOTHING
        result = left * right
    elif operator == Operator.ABSOLUTE:
        result = max(left, -left)
    elif right == 0:
        return NOTHING
    elif operator == Operator.MODULO:
        result = left % right
        if result and (result < 0) != (right < 0):
            result += right
    elif operator == Operator.DIVIDE and left % right:
        return float_term(<double>left / right)
    else:
        result = left / right
    return integer_term(result) if fits(result) else NOTHING


cdef inline Term compute(int operator, Term left, Term right) noexcept nogil:
    if not (is_number(left) and is_number(right)):
        return NOTHING
    cdef double x = number_of(left), y = number_of(right)
    if not isfinite(x + y):  # versions of Prolog differ here
        return NOTHING
    if operator == Operator.MINIMUM or operator == Operator.MAXIMUM:
        if not (x < y or x > y):
            return left if left == right else NOTHING
        return left if (x < y) == (operator == Operator.MINIMUM) else right
    if is_integer(left) and is_integer(right):
        return compute_integers(operator, integer_of(left), integer_of(right))
    if operator == Operator.ADD:
        x += y
    elif operator == Operator.SUBTRACT:
        x -= y
    elif operator == Operator.MULTIPLY:
        x *= y
    elif operator == Operator.DIVIDE:
        x /= y
    elif operator == Operator.ABSOLUTE:
        x = fabs(x)
    else:
        return NOTHING
    return float_term(x) if isfinite(x) else NOTHING


cdef inline int compare(int operator, Term left, Term right) noexcept nogil:
    if not (is_number(left) and is_number(right)):
        return -1
    cdef double x = number_of(left), y = number_of(right)
    if operator == Operator.LESS:
        return x < y
    if operator == Operator.AT_MOST:
        return x <= y
    return (x == y) == (operator == Operator.EQUAL)
