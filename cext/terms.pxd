# A ground term is one word, and equal terms are equal words. The top 16 bits say what it is:
#   0  the address of an interned record     2  a variable's slot (in programs only)
#   1  a 48-bit integer                      3 and up: a float's bits, offset
# A record's key is [kind, name, arguments...], [LIST, 0, items...] or [kind, bytes, text...].

from libc.stdint cimport int64_t
from libc.string cimport memcpy
from libcpp.string cimport string

from rrl.native.keymap cimport Arena, Record, Word, key_of

ctypedef Word Term

cdef enum Kind:
    ATOM = 1
    TEXT
    HUGE  # an integer of more than 48 bits or a rational, kept as its digits
    COMPOUND
    LIST

cdef enum:
    NOTHING = 0
    DEEPEST = 1000  # levels of nesting


cdef inline bint is_record(Term term) noexcept nogil:
    return term >> 48 == 0 and term != NOTHING


cdef inline bint is_integer(Term term) noexcept nogil:
    return term >> 48 == 1


cdef inline bint is_slot(Term term) noexcept nogil:
    return term >> 48 == 2


cdef inline bint is_float(Term term) noexcept nogil:
    return term >> 48 > 2


cdef inline bint is_number(Term term) noexcept nogil:
    return is_integer(term) or is_float(term)


cdef inline bint fits(int64_t value) noexcept nogil:
    return -(<int64_t>1 << 47) <= value < <int64_t>1 << 47


cdef inline Term integer_term(int64_t value) noexcept nogil:
    return <Word>value << 16 >> 16 | <Word>1 << 48


cdef inline int64_t integer_of(Term term) noexcept nogil:
    return <int64_t>(term << 16) >> 16


cdef inline Term float_term(double value) noexcept nogil:
    cdef Word bits = <Word>0x7FF8 << 48
    if value == value:
        memcpy(&bits, &value, 8)
    return bits + (<Word>3 << 48)


cdef inline double number_of(Term term) noexcept nogil:
    cdef double value
    if is_integer(term):
        return integer_of(term)
    term -= <Word>3 << 48
    memcpy(&value, &term, 8)
    return value


cdef inline int kind_of(Term term) noexcept nogil:
    return key_of(<Record*>term)[0] if is_record(term) else 0


cdef inline Term name_of(Term term) noexcept nogil:
    return key_of(<Record*>term)[1]


cdef inline size_t arity_of(Term term) noexcept nogil:
    return (<Record*>term).size - 2


cdef inline Term* arguments_of(Term term) noexcept nogil:
    return key_of(<Record*>term) + 2


cdef inline char* text_of(Term term) noexcept nogil:
    return <char*>arguments_of(term)


cdef inline size_t length_of(Term term) noexcept nogil:
    return name_of(term)


cdef inline bint has_arguments(Term term) noexcept nogil:
    return kind_of(term) >= COMPOUND


cdef Term text_term(int kind, const char* text, size_t length) except 0 nogil
cdef Term keyed_term(const Word* key, size_t size, Arena* scratch) except 0 nogil
cdef Term stored_term(const Word* key, size_t size, bint add) except? -1 nogil
cdef Term from_python(object value, Arena* scratch=*, int depth=*) except 0
cdef object to_python(Term term)
cdef int write_term(string& out, Term term, bint name_variables=*) except -1
