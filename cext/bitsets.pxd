# A state's relations as bit sets over its objects, so that a test is one AND for every 64 objects.
# A view is a set for each object: for a relation r, view v holds {Y: r(object, Y)} and v + 1 holds {X: r(X, object)}.
# The object ANY stands for "some object". View 0 holds the object itself, and for ANY every object.

from libc.stdint cimport uint16_t, uint64_t
from libc.string cimport memset

from rrl.native.terms cimport Term

cdef extern from *:
    int lowest_bit "__builtin_ctzll"(uint64_t) noexcept nogil

cdef enum:
    ANY = -1
    ANY_GIVEN = 15  # in an intersection, the given slot that stands for ANY
    ANYWHERE_BIT = 50  # of an intersection, in which ANY is then one and the same object in both sets
    WIDEST_SET = 16  # words
    BUCKET_BITS = 12

cdef struct BitSets:
    uint64_t* sets  # by object from ANY on, then view, then word
    size_t views  # sets for each object
    size_t words  # in a set
    int count  # objects
    bint crowded  # an object has found no room
    Term[1 << BUCKET_BITS] terms  # a hash table of the objects
    uint16_t[1 << BUCKET_BITS] numbers  # by bucket: that object's number, which is its bit
    uint16_t[64 * WIDEST_SET] buckets  # by object: its bucket, so that the table can be emptied quickly


cdef inline size_t room_for(size_t views, size_t words) noexcept nogil:
    """The words that `sets` must have."""
    return (64 * words + 1) * views * words


cdef inline uint64_t* set_of(BitSets* bits, int number, size_t view) noexcept nogil:
    return bits.sets + ((number + 1) * bits.views + view) * bits.words


cdef inline void insert(uint64_t* members, size_t number) noexcept nogil:
    members[number >> 6] |= <uint64_t>1 << (number & 63)


cdef inline void empty_sets(BitSets* bits, uint64_t* memory, size_t views, size_t words) noexcept nogil:
    cdef int i
    for i in range(bits.count):
        bits.terms[bits.buckets[i]] = 0
    bits.sets, bits.views, bits.words, bits.count, bits.crowded = memory, views, words, 0, False
    memset(set_of(bits, ANY, 0), 0, 8 * views * words)
    memset(set_of(bits, ANY, 0), 255, 8 * words)


cdef inline int object_number(BitSets* bits, Term term) noexcept nogil:
    """-1 if there is no room for another object."""
    cdef size_t at = (term * <uint64_t>0x9E3779B97F4A7C15ULL) >> (64 - BUCKET_BITS)
    while bits.terms[at] != term:
        if bits.terms[at] == 0:
            if <size_t>bits.count == 64 * bits.words:
                bits.crowded = True
                return -1
            bits.terms[at], bits.numbers[at], bits.buckets[bits.count] = term, bits.count, at
            memset(set_of(bits, bits.count, 0), 0, 8 * bits.views * bits.words)
            insert(set_of(bits, bits.count, 0), bits.count)
            bits.count += 1
            break
        at = (at + 1) & ((1 << BUCKET_BITS) - 1)
    return bits.numbers[at]


cdef inline bint relate(BitSets* bits, size_t view, Term first, Term second) noexcept nogil:
    cdef int x = object_number(bits, first), y = object_number(bits, second)
    if x < 0 or y < 0:
        return False
    cdef size_t words = bits.words
    cdef uint64_t* onward = set_of(bits, x, view)
    cdef uint64_t* inward = set_of(bits, y, view + 1)
    cdef uint64_t* some = set_of(bits, ANY, view)
    insert(onward, y)
    insert(inward, x)
    insert(some, y)
    insert(some + words, x)
    return True


cdef inline void close_view(BitSets* bits, size_t view, size_t words) noexcept nogil:
    """Make a view transitive, by a search from each object. An earlier object's set is whole, and is not searched."""
    cdef uint64_t[WIDEST_SET] done
    cdef uint64_t* reached
    cdef const uint64_t* onward
    cdef size_t word, i
    cdef int x, y
    for x in range(bits.count):
        reached, word = set_of(bits, x, view), 0
        for i in range(words):
            done[i] = 0
        while word < words:
            if not reached[word] & ~done[word]:
                word += 1
                continue
            y = 64 * word + lowest_bit(reached[word] & ~done[word])
            insert(done, y)
            onward, word = set_of(bits, y, view), 0
            for i in range(words):
                reached[i] |= onward[i]
                done[i] |= onward[i] if y < x else 0


cdef inline void close_views(BitSets* bits, size_t view) noexcept nogil:
    cdef size_t direction
    for direction in range(2):
        if bits.words == 1:  # the C compiler makes a version without the loops over words
            close_view(bits, view + direction, 1)
        else:
            close_view(bits, view + direction, bits.words)


cdef inline void take_diagonal(BitSets* bits, size_t source, size_t view) noexcept nogil:
    cdef int x
    for x in range(bits.count):
        if set_of(bits, x, source)[x >> 6] >> (x & 63) & 1:
            insert(set_of(bits, ANY, view), x)


cdef inline const uint64_t* named_set(const uint64_t** given, uint64_t name, size_t words) noexcept nogil:
    """The low 4 bits of a name are a given slot, and the next 20 a view."""
    return given[name & 15] + (name >> 4 & 0xFFFFF) * words


cdef inline uint64_t meets(const uint64_t** given, uint64_t intersection, size_t words) noexcept nogil:
    """1 if two sets share an object. The word has their 24-bit names, and bits to invert the second and the answer."""
    cdef const uint64_t* first = named_set(given, intersection, words)
    cdef const uint64_t* second = named_set(given, intersection >> 24, words)
    cdef uint64_t outside = intersection >> 48 & 1, negated = intersection >> 49 & 1, shared = 0
    cdef size_t i
    for i in range(words):
        shared |= first[i] & (second[i] ^ -outside)
    return <uint64_t>(shared != 0) ^ negated


cdef inline uint64_t meets_anywhere(BitSets* bits, uint64_t intersection, size_t words) noexcept nogil:
    """1 if the two sets of any one object meet."""
    cdef const uint64_t* given[ANY_GIVEN + 1]
    cdef int x
    for x in range(bits.count):
        given[ANY_GIVEN] = set_of(bits, x, 0)
        if meets(given, intersection, words):
            return 1
    return 0


cdef inline void flag_meetings(
    BitSets* bits, const uint64_t** given, const uint64_t* intersections, int count, size_t words, uint64_t* flags,
    int at
) noexcept nogil:
    """Set a flag, from `at` on, for each intersection that holds."""
    cdef uint64_t found = 0
    cdef int i
    for i in range(count):
        if intersections[i] >> ANYWHERE_BIT:
            found |= meets_anywhere(bits, intersections[i], words) << (at & 63)
        else:
            found |= meets(given, intersections[i], words) << (at & 63)
        at += 1
        if at & 63 == 0:
            flags[(at - 1) >> 6] |= found
            found = 0
    if at & 63:
        flags[at >> 6] |= found
