# Prolog's arithmetic on small numbers. NOTHING, or -1, means that only Prolog can say.

from libc.math cimport atan2, ceil, cos, exp, fabs, floor, isfinite, log, pow, round, sin, sqrt, trunc
from libc.stdint cimport int64_t, uint64_t

from rrl.native.program cimport Operator
from rrl.native.terms cimport (
    NOTHING, Term, fits, float_term, integer_of, integer_term, is_integer, is_number, number_of,
)

cdef extern from * nogil:
    int leading_zeros "__builtin_clzll"(uint64_t) noexcept
    int trailing_zeros "__builtin_ctzll"(uint64_t) noexcept
    int bit_count "__builtin_popcountll"(uint64_t) noexcept


cdef inline Term whole(double value) noexcept nogil:
    return integer_term(<int64_t>value) if fabs(value) < <int64_t>1 << 47 else NOTHING


cdef inline Term compute_whole(int operator, int64_t left, int64_t right) noexcept nogil:
    """The functions that take nothing but integers."""
    if operator == Operator.BIT_AND:
        return integer_term(left & right)
    if operator == Operator.BIT_OR:
        return integer_term(left | right)
    if operator == Operator.BIT_XOR:
        return integer_term(left ^ right)
    if operator == Operator.SHIFT_LEFT:
        return whole(<double>left * (<int64_t>1 << right)) if 0 <= right < 63 else NOTHING
    if operator == Operator.SHIFT_RIGHT:
        return integer_term(left >> right) if 0 <= right < 63 else NOTHING
    if operator == Operator.HIGHEST_BIT:
        return integer_term(63 - leading_zeros(left)) if left > 0 else NOTHING
    if operator == Operator.LOWEST_BIT:
        return integer_term(trailing_zeros(left)) if left > 0 else NOTHING
    if operator == Operator.BIT_COUNT:
        return integer_term(bit_count(left)) if left >= 0 else NOTHING
    if operator == Operator.COMMON_DIVISOR:
        while right:
            left, right = right, left % right
        return whole(fabs(<double>left))
    if right == 0:
        return NOTHING
    if operator == Operator.REMAINDER:
        return integer_term(left % right)
    return whole(left / right - (left % right != 0 and (left < 0) != (right < 0)))


cdef inline Term power(Term left, Term right) noexcept nogil:
    cdef double x = number_of(left), y = number_of(right), result = 1
    cdef int64_t times = <int64_t>y if is_integer(right) else 0
    if is_integer(left) and is_integer(right):
        if times < 0:
            return NOTHING
        while times:
            result, x, times = result * x if times & 1 else result, x * x, times >> 1
        return whole(result)
    if y == 0 or is_integer(left) and fabs(x) <= 1:  # some versions of Prolog give an integer
        return NOTHING
    result = pow(x, y)
    return float_term(result) if isfinite(result) else NOTHING


cdef inline Term compute_rarer(int operator, Term left, Term right) noexcept nogil:
    cdef double x = number_of(left), y = number_of(right)
    if operator <= Operator.BIT_COUNT:
        if not (is_integer(left) and is_integer(right)):
            return NOTHING
        return compute_whole(operator, integer_of(left), integer_of(right))
    if operator == Operator.POWER or operator == Operator.WHOLE_POWER:
        return power(left, right)
    if operator == Operator.SIGN:
        if is_integer(left):
            return integer_term((x > 0) - (x < 0))
        return float_term((x > 0) - (x < 0)) if left != float_term(-0.0) else NOTHING
    if operator == Operator.TRUNCATE:
        return whole(trunc(x))
    if operator == Operator.FLOOR:
        return whole(floor(x))
    if operator == Operator.CEILING:
        return whole(ceil(x))
    if operator == Operator.ROUND:
        return whole(round(x))
    if operator == Operator.SQUARE_ROOT:
        x = sqrt(x)
    elif operator == Operator.EXPONENTIAL:
        x = exp(x)
    elif operator == Operator.LOGARITHM:
        x = log(x)
    elif operator == Operator.SINE:
        x = sin(x)
    elif operator == Operator.COSINE:
        x = cos(x)
    elif operator == Operator.ANGLE:
        if x == 0 and y == 0:
            return NOTHING
        x = atan2(x, y)
    return float_term(x) if isfinite(x) else NOTHING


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
    if operator > Operator.ABSOLUTE:
        return compute_rarer(operator, left, right)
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
