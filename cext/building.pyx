"""Builds terms for one machine, so that equal terms are still equal words."""

cimport cython

from rrl.native.keymap cimport clear as clear_map, destroy, intern
from rrl.native.terms cimport (
    COMPOUND, DEEPEST, LIST, NOTHING, arguments_of, arity_of, has_arguments, name_of, stored_term,
)

cdef enum:
    MOST_WORDS = 1 << 22  # built in one state; also of one term, were it written out
    MOST_SHARED = 1 << 20  # words that may go to the global store only to save building them again
    DEPTH_BITS = 16  # a term's bulk is its depth, and above that its size


@cython.final
cdef class TermBuilder:
    """The terms that one machine has built in the present state."""

    def __dealloc__(self):
        destroy(&self.terms)

    cdef size_t begin(self, Term name) except? -1 nogil:
        """Start a compound, or with NOTHING a list. The result is for `finish`."""
        self.keys.push_back(COMPOUND if name else LIST)
        self.keys.push_back(name)
        return self.keys.size() - 2

    cdef int extend(self, const Term* arguments, size_t count) except -1 nogil:
        cdef size_t i
        for i in range(count):
            self.keys.push_back(arguments[i])
        return 0

    cdef Term finish(self, size_t base) except 0 nogil:
        cdef const Word* key = &self.keys[base]
        cdef size_t count = self.keys.size() - base, size = count, depth = 0, i
        cdef Record* record = intern(&self.terms, key, count)
        if not record.first:
            for i in range(2, count):
                if is_own(key[i]):
                    size += (<Record*>key[i]).second >> DEPTH_BITS
                    depth = max(depth, <size_t>((<Record*>key[i]).second & (1 << DEPTH_BITS) - 1))
            record.first = NOTHING if depth else stored_term(key, count, False)
            if not record.first:
                record.first, record.second = <Word>record, size << DEPTH_BITS | depth + 1
                self.own_count += 1
            self.words += count + 3
            self.strained |= depth >= DEEPEST or max(size, self.words) > MOST_WORDS
        self.keys.resize(base)
        return record.first

    cdef Term list_of(self, const Term* items, size_t count) except 0 nogil:
        cdef size_t base = self.begin(NOTHING)
        self.extend(items, count)
        return self.finish(base)

    cdef Term adopt(self, Term term) except 0 nogil:
        """This machine's word for a term that Prolog has just given, which may be new to the global store."""
        if not (self.own_count and has_arguments(term)):
            return term
        cdef size_t base = self.begin(name_of(term)), i
        cdef Term argument
        for i in range(arity_of(term)):
            argument = self.adopt(arguments_of(term)[i])
            self.keys.push_back(argument)
        return self.finish(base)

    cdef Term share(self, Term term, bint always) except? -1 nogil:
        """The global store's word for a term, for use in later states. Unless `always`, NOTHING if there is no room."""
        if not is_own(term):
            return term
        cdef size_t base = self.begin(name_of(term)), count = arity_of(term) + 2, i
        cdef Term shared = term
        for i in range(arity_of(term)):
            shared = shared and self.share(arguments_of(term)[i], always)
            self.keys.push_back(shared)
        if shared:
            shared = stored_term(&self.keys[base], count, False)
            if not shared and (always or self.shared_words < MOST_SHARED):
                shared = stored_term(&self.keys[base], count, True)
                self.shared_words += count + 3
        self.keys.resize(base)
        return shared

    cdef void clear(self) noexcept nogil:
        clear_map(&self.terms)
        self.keys.clear()
        self.own_count, self.words, self.strained = 0, 0, False
