# An arena, and a hash map from sequences of words. Both start zeroed, never move what they hold, and clear at once.

from libc.stdint cimport uint32_t, uint64_t
from libc.stdlib cimport calloc, free, malloc

ctypedef uint64_t Word

cdef struct Arena:
    Word* block  # its first word points to the block before
    size_t used  # words of the block
    size_t size  # words that it has room for

cdef struct Record:
    Word first  # two words for the owner, zero when new
    Word second
    Word size  # words in the key, which follows

cdef struct Slot:
    uint32_t age  # the slot is in use if this is the map's age plus one
    uint32_t tag  # part of the key's hash, which saves most comparisons
    Record* record

cdef struct KeyMap:
    Slot* slots  # open addressing, with a power of two of them
    size_t mask  # their number, less one
    size_t count  # keys
    uint32_t age  # raising it empties the map without touching the slots
    Arena arena  # holds the records


cdef inline int out_of_memory() except -1 nogil:
    raise MemoryError


cdef inline Word* allocate(Arena* arena, size_t words) except NULL nogil:
    cdef size_t size
    cdef Word* block
    if arena.used + words >= arena.size:
        size = max(min(2 * arena.size, <size_t>1 << 20), words + 1024)
        block = <Word*>malloc(size * sizeof(Word))
        if block == NULL:
            out_of_memory()
        block[0] = <Word>arena.block
        arena.block, arena.used, arena.size = block, 1, size
    arena.used += words
    return arena.block + arena.used - words


cdef inline void rewind(Arena* arena) noexcept nogil:
    cdef Word* older
    if arena.block == NULL:
        return
    while arena.block[0]:
        older = <Word*>arena.block[0]
        arena.block[0] = older[0]
        free(older)
    arena.used = 1


cdef inline void clear(KeyMap* table) noexcept nogil:
    if table.count:
        table.count = 0
        table.age += 1
        if table.age == <uint32_t>-1:
            free(table.slots)
            table.slots = NULL
            table.mask = table.age = 0
    rewind(&table.arena)


cdef inline void destroy(KeyMap* table) noexcept nogil:
    rewind(&table.arena)
    free(table.arena.block)
    free(table.slots)


cdef inline Word* key_of(const Record* record) noexcept nogil:
    return <Word*>(record + 1)


cdef inline Word mix(Word seed, Word word) noexcept nogil:
    seed = (seed ^ word ^ (word >> 32)) * <Word>0x9E3779B97F4A7C15ULL
    return seed ^ (seed >> 29)


cdef inline uint32_t tag_of(const Word* key, size_t size) noexcept nogil:
    cdef Word seed = size
    cdef size_t i
    for i in range(size):
        seed = mix(seed, key[i])
    return seed >> 32


cdef inline Slot* probe(KeyMap* table, const Word* key, size_t size, uint32_t tag) noexcept nogil:
    cdef size_t at = tag & table.mask
    cdef size_t i
    cdef Slot* slot
    while True:
        slot = table.slots + at
        if slot.age != table.age + 1:
            return slot
        if slot.tag == tag and slot.record.size == size:
            i = 0
            while i < size and key_of(slot.record)[i] == key[i]:
                i += 1
            if i == size:
                return slot
        at = (at + 1) & table.mask


cdef inline Record* find(KeyMap* table, const Word* key, size_t size) noexcept nogil:
    if table.count == 0:
        return NULL
    cdef Slot* slot = probe(table, key, size, tag_of(key, size))
    return slot.record if slot.age == table.age + 1 else NULL


cdef inline int widen(KeyMap* table) except -1 nogil:
    cdef size_t mask = 2 * table.mask + 1 if table.mask else 255
    cdef Slot* slots = <Slot*>calloc(mask + 1, sizeof(Slot))
    cdef size_t i, at
    if slots == NULL:
        out_of_memory()
    for i in range(table.mask + 1 if table.mask else 0):
        if table.slots[i].age == table.age + 1:
            at = table.slots[i].tag & mask
            while slots[at].age:
                at = (at + 1) & mask
            slots[at] = table.slots[i]
    free(table.slots)
    table.slots, table.mask = slots, mask
    return 0


cdef inline Record* new_record(Arena* arena, const Word* key, size_t size) except NULL nogil:
    cdef Record* record = <Record*>allocate(arena, size + 3)
    cdef size_t i
    record.first, record.second, record.size = 0, 0, size
    for i in range(size):
        key_of(record)[i] = key[i]
    return record


cdef inline Record* intern(KeyMap* table, const Word* key, size_t size) except NULL nogil:
    if 2 * table.count >= table.mask:
        widen(table)
    cdef uint32_t tag = tag_of(key, size)
    cdef Slot* slot = probe(table, key, size, tag)
    if slot.age != table.age + 1:
        slot.record = new_record(&table.arena, key, size)
        slot.age, slot.tag = table.age + 1, tag
        table.count += 1
    return slot.record
