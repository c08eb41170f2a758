# Prolog's standard order of terms, where all its versions agree.

from libc.string cimport memcmp

from rrl.native.terms cimport (
    ATOM, COMPOUND, LIST, Term, arguments_of, arity_of, is_float, is_number, kind_of, length_of, name_of, number_of,
    text_of,
)

cdef enum:
    UNORDERED = 2  # only Prolog can say

cdef struct Keyed:
    Term key
    Term item


cdef inline int sign(double difference) noexcept nogil:
    return (difference > 0) - (difference < 0)


cdef inline int rank(Term term) noexcept nogil:
    """Numbers come first, then atoms and [], then compounds. -1 for strings, big integers and rationals."""
    if is_number(term):
        return 0
    if kind_of(term) == ATOM or kind_of(term) == LIST and arity_of(term) == 0:
        return 1
    return 2 if kind_of(term) >= COMPOUND else -1


cdef inline int order(Term left, Term right) noexcept nogil:
    """-1, 0, 1 or UNORDERED."""
    cdef size_t i
    cdef int found
    if left == right:
        return 0
    if rank(left) < 0 or rank(right) < 0:
        return UNORDERED
    if rank(left) != rank(right):
        return sign(rank(left) - rank(right))
    if is_number(left):
        if number_of(left) == number_of(right) and is_float(left) != is_float(right):
            return -1 if is_float(left) else 1
        return sign(number_of(left) - number_of(right)) or UNORDERED
    if kind_of(left) != kind_of(right):
        return UNORDERED
    if kind_of(left) == ATOM:  # UTF-8 keeps the order of characters
        found = memcmp(text_of(left), text_of(right), min(length_of(left), length_of(right)))
        return sign(found) or sign(<double>length_of(left) - length_of(right))
    found = sign(<double>arity_of(left) - arity_of(right))
    if kind_of(left) == COMPOUND and (found or name_of(left) != name_of(right)):
        return found or order(name_of(left), name_of(right))
    for i in range(min(arity_of(left), arity_of(right))):
        if arguments_of(left)[i] != arguments_of(right)[i]:
            return order(arguments_of(left)[i], arguments_of(right)[i])
    return found


cdef inline bint merge_sort(Keyed* items, Keyed* spare, size_t count, int direction) noexcept nogil:
    """Stable; upwards if `direction` is 1, and downwards if it is -1. False if it meets two keys with no sure order."""
    cdef size_t half = count // 2, left = 0, right = half, i
    cdef int found
    if count < 2:
        return True
    if not (merge_sort(items, spare, half, direction) and merge_sort(items + half, spare, count - half, direction)):
        return False
    for i in range(half):
        spare[i] = items[i]
    while left < half:
        found = order(spare[left].key, items[right].key) if right < count else 0
        if found == UNORDERED:
            return False
        if found == direction:
            items[left + right - half] = items[right]
            right += 1
        else:
            items[left + right - half] = spare[left]
            left += 1
    return True
