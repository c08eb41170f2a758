# A small state's relations as bit sets over its objects, so that a test is one AND.
# A view is a set for each object: for a relation r, view v holds {Y: r(object, Y)} and v + 1 holds {X: r(X, object)}.
# The object ANY stands for "some object". View 0 holds the object itself, and for ANY every object.

from libc.stdint cimport uint64_t
from libc.string cimport memset

from rrl.native.terms cimport Term

cdef enum:
    ANY = 64
    ANY_GIVEN = 15  # in an intersection, the given slot that stands for ANY
    BUCKETS = 256

cdef struct BitSets:
    uint64_t* sets  # by object, then view
    size_t views  # sets for each object
    int count  # objects
    Term[BUCKETS] terms  # a hash table of the objects
    unsigned char[BUCKETS] numbers  # by bucket: that object's number, which is its bit
    unsigned char[ANY] buckets  # by object: its bucket, so that the table can be emptied quickly


cdef inline void empty_sets(BitSets* bits) noexcept nogil:
    cdef int i
    for i in range(bits.count):
        bits.terms[bits.buckets[i]] = 0
    bits.count = 0
    memset(bits.sets + ANY * bits.views, 0, 8 * bits.views)
    bits.sets[ANY * bits.views] = <uint64_t>-1


cdef inline int object_number(BitSets* bits, Term term) noexcept nogil:
    """-1 if there is no room for another object."""
    cdef unsigned char at = (term * <uint64_t>0x9E3779B97F4A7C15ULL) >> 56
    while bits.terms[at] != term:
        if bits.terms[at] == 0:
            if bits.count == ANY:
                return -1
            bits.terms[at], bits.numbers[at], bits.buckets[bits.count] = term, bits.count, at
            memset(bits.sets + bits.count * bits.views, 0, 8 * bits.views)
            bits.sets[bits.count * bits.views] = <uint64_t>1 << bits.count
            bits.count += 1
            break
        at += 1
    return bits.numbers[at]


cdef inline bint relate(BitSets* bits, size_t view, Term first, Term second) noexcept nogil:
    cdef int x = object_number(bits, first), y = object_number(bits, second)
    if x < 0 or y < 0:
        return False
    bits.sets[x * bits.views + view] |= <uint64_t>1 << y
    bits.sets[y * bits.views + view + 1] |= <uint64_t>1 << x
    bits.sets[ANY * bits.views + view] |= <uint64_t>1 << y
    bits.sets[ANY * bits.views + view + 1] |= <uint64_t>1 << x
    return True


cdef inline void close_views(BitSets* bits, size_t view) noexcept nogil:
    """Make a relation's two views transitive, by Warshall's algorithm."""
    cdef uint64_t[ANY] forward, backward
    cdef int count = bits.count, middle, x
    cdef uint64_t onward, inward
    for x in range(count):
        forward[x], backward[x] = bits.sets[x * bits.views + view], bits.sets[x * bits.views + view + 1]
    for middle in range(count):
        onward, inward = forward[middle], backward[middle]
        if onward and inward:
            for x in range(count):
                forward[x] |= onward & -(inward >> x & 1)
                backward[x] |= inward & -(onward >> x & 1)
    for x in range(count):
        bits.sets[x * bits.views + view], bits.sets[x * bits.views + view + 1] = forward[x], backward[x]


cdef inline void take_diagonal(BitSets* bits, size_t source, size_t view) noexcept nogil:
    cdef int x
    for x in range(bits.count):
        bits.sets[ANY * bits.views + view] |= bits.sets[x * bits.views + source] & <uint64_t>1 << x


cdef inline uint64_t named_set(const uint64_t** given, uint64_t name) noexcept nogil:
    """The low 4 bits of a name are a given slot, and the next 20 a view."""
    return given[name & 15][name >> 4 & 0xFFFFF]


cdef inline uint64_t meets(const uint64_t** given, uint64_t intersection) noexcept nogil:
    """1 if two sets share an object. The word has their 24-bit names, and bits to invert the second and the answer."""
    cdef uint64_t outside = intersection >> 48 & 1, negated = intersection >> 49
    cdef uint64_t shared = named_set(given, intersection) & (named_set(given, intersection >> 24) ^ -outside)
    return <uint64_t>(shared != 0) ^ negated
