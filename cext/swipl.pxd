# SWI-Prolog's C interface, fetched at run time so that building needs no Prolog headers.

from libc.stdint cimport int64_t, uintptr_t

from rrl.native.facts cimport StateBuilder
from rrl.native.keymap cimport Arena
from rrl.native.terms cimport Term

ctypedef uintptr_t Handle
ctypedef unsigned char Truth  # an int in version 9 and a bool in 10, so only one byte may be read

cdef struct Interface:  # the order is that of swipl.FUNCTIONS
    Handle (*new_term_ref)() noexcept nogil
    Handle (*new_term_refs)(size_t) noexcept nogil
    Handle (*copy_term_ref)(Handle) noexcept nogil
    void (*reset_term_refs)(Handle) noexcept nogil
    Handle (*open_foreign_frame)() noexcept nogil
    void (*discard_foreign_frame)(Handle) noexcept nogil
    int (*term_type)(Handle) noexcept nogil
    Truth (*get_atom)(Handle, Handle*) noexcept nogil
    Truth (*get_int64)(Handle, int64_t*) noexcept nogil
    Truth (*get_float)(Handle, double*) noexcept nogil
    Truth (*get_nchars)(Handle, size_t*, char**, unsigned) noexcept nogil
    Truth (*get_name_arity_sz)(Handle, Handle*, size_t*) noexcept nogil
    Truth (*get_arg_sz)(size_t, Handle, Handle) noexcept nogil
    Truth (*get_list)(Handle, Handle, Handle) noexcept nogil
    Truth (*get_nil)(Handle) noexcept nogil
    int (*skip_list)(Handle, Handle, size_t*) noexcept nogil
    Truth (*put_atom)(Handle, Handle) noexcept nogil
    Truth (*put_int64)(Handle, int64_t) noexcept nogil
    Truth (*put_float)(Handle, double) noexcept nogil
    Truth (*put_chars)(Handle, int, size_t, const char*) noexcept nogil
    Truth (*put_nil)(Handle) noexcept nogil
    Truth (*put_term)(Handle, Handle) noexcept nogil
    Truth (*chars_to_term)(const char*, Handle) noexcept nogil
    Truth (*cons_functor_v)(Handle, Handle, Handle) noexcept nogil
    Truth (*cons_list)(Handle, Handle, Handle) noexcept nogil
    Truth (*unify)(Handle, Handle) noexcept nogil
    Truth (*unify_float)(Handle, double) noexcept nogil
    Handle (*new_atom_mbchars)(int, size_t, const char*) noexcept nogil
    Handle (*new_functor_sz)(Handle, size_t) noexcept nogil
    void (*register_atom)(Handle) noexcept nogil
    void* (*predicate)(const char*, int, const char*) noexcept nogil
    Truth (*call_predicate)(void*, int, void*, Handle) noexcept nogil
    int (*thread_self)() noexcept nogil
    int (*thread_attach_engine)(void*) noexcept nogil
    int (*set_engine)(void*, void**) noexcept nogil

cdef enum:
    QUIETLY = 0x0004 | 0x0008  # PL_Q_NODEBUG | PL_Q_CATCH_EXCEPTION

cdef Interface pl

cdef Term get_term(Handle source, Arena* scratch, int depth) except 0 nogil
cdef int get_facts(Handle facts, StateBuilder builder, const char* wanted, size_t known) except -1 nogil
cdef int put_term(Handle target, Term term) except -1 nogil
cdef int put_compound(Handle target, Term name, const Term* arguments, size_t arity) except -1 nogil
cdef int put_list(Handle target, const Term* items, size_t count) except -1 nogil
cdef int must(bint succeeded) except -1 nogil
