# The lists and compounds that tests build. One that the global store has is that very word. Any other is the builder's
# own: it lasts until `clear`, so that memory does not grow with training, and only its machine ever sees it.

from libcpp.vector cimport vector

from rrl.native.keymap cimport KeyMap, Record, Word
from rrl.native.terms cimport Term, is_record


cdef inline bint is_own(Term term) noexcept nogil:
    return is_record(term) and (<Record*>term).first == term


cdef inline bint any_own(const Term* terms, size_t count) noexcept nogil:
    cdef size_t i
    for i in range(count):
        if is_own(terms[i]):
            return True
    return False


cdef class TermBuilder:
    cdef KeyMap terms  # each record's `first` is the term's one word; if that is itself, `second` is its bulk
    cdef vector[Word] keys  # of the terms being built, the innermost last
    cdef size_t own_count  # terms that the global store did not have
    cdef size_t words  # in `terms`
    cdef size_t shared_words  # that `share` has added to the global store
    cdef bint strained  # a term was too large or too deep, or there are too many; the reader resets it

    cdef size_t begin(self, Term name) except? -1 nogil
    cdef int extend(self, const Term* arguments, size_t count) except -1 nogil
    cdef Term finish(self, size_t base) except 0 nogil
    cdef Term list_of(self, const Term* items, size_t count) except 0 nogil
    cdef Term adopt(self, Term term) except 0 nogil
    cdef Term share(self, Term term, bint always) except? -1 nogil
    cdef void clear(self) noexcept nogil
