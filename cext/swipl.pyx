"""Terms to and from SWI-Prolog, and calls into it."""

from libcpp.vector cimport vector

from rrl.native.facts cimport relation_number
from rrl.native.keymap cimport KeyMap, Record, Word, destroy, intern
from rrl.native.terms cimport (
    ATOM, COMPOUND, DEEPEST, HUGE, LIST, TEXT, arguments_of, arity_of, fits, float_term, from_python, integer_of,
    integer_term, is_float, is_integer, keyed_term, kind_of, length_of, name_of, number_of, text_of, text_term,
    to_python,
)

import ctypes

from rrl.native.terms import UnsupportedData

cdef enum:  # from SWI-Prolog.h
    PL_VARIABLE = 1
    PL_ATOM = 2
    PL_INTEGER = 3
    PL_RATIONAL = 4
    PL_FLOAT = 5
    PL_STRING = 6
    PL_TERM = 7
    PL_NIL = 8
    PL_LIST_PAIR = 10
    PL_LIST = 12
    CVT_ATOMIC = 0x33
    REP_UTF8 = 0x100000
    PL_ENGINE_MAIN = 1
    MAIN_THREAD = 1

FUNCTIONS = """new_term_ref new_term_refs copy_term_ref reset_term_refs open_foreign_frame discard_foreign_frame
term_type get_atom get_int64 get_float get_nchars get_name_arity_sz get_arg_sz get_list get_nil skip_list put_atom
put_int64 put_float put_chars put_nil put_term chars_to_term cons_functor_v cons_list unify unify_float
new_atom_mbchars new_functor_sz register_atom predicate call_predicate thread_self thread_attach_engine
set_engine""".split()

cdef KeyMap atoms  # Prolog's handle -> our term; the other way is in the term's record
cdef KeyMap functors  # Prolog's name and arity -> our relation, plus one
cdef vector[Word] stack
cdef Interface plain  # as the library has it
cdef void* displaced = NULL  # the engine that the thread had before it attached the main one


def connect(library):
    """Global variables, flags and tables belong to an engine, so every thread uses the main one in turn."""
    global pl
    for i, name in enumerate(FUNCTIONS):
        (<uintptr_t*>&plain)[i] = ctypes.cast(library[f"PL_{name}"], ctypes.c_void_p).value
    pl = plain
    # Each use of Prolog starts with one of these.
    pl.open_foreign_frame, pl.discard_foreign_frame, pl.predicate = open_frame, discard_frame, find_predicate
    if plain.thread_self() == MAIN_THREAD:
        plain.set_engine(NULL, NULL)
        plain.thread_attach_engine(NULL)  # for the program's own use of pyswip, which expects to find one


cpdef bint attach() noexcept nogil:
    """Give this thread the main engine. False if another thread has it."""
    if plain.thread_self == NULL or plain.thread_self() == MAIN_THREAD:
        return True
    return plain.set_engine(<void*>PL_ENGINE_MAIN, &displaced) == 0


def detach():
    if plain.thread_self != NULL and plain.thread_self() == MAIN_THREAD:
        plain.set_engine(displaced, NULL)


cdef Handle open_frame() noexcept nogil:
    attach()
    return plain.open_foreign_frame()


cdef void discard_frame(Handle frame) noexcept nogil:
    attach()
    plain.discard_foreign_frame(frame)


cdef void* find_predicate(const char* name, int arity, const char* module) noexcept nogil:
    attach()
    return plain.predicate(name, arity, module)


cdef int refuse(const char* message) except -1 with gil:
    stack.clear()
    raise UnsupportedData(message.decode())


cdef int must(bint succeeded) except -1 nogil:
    return 0 if succeeded else refuse("a term does not fit in Prolog's stacks")


cdef Term get_text(Handle source, int kind) except 0 nogil:
    cdef size_t length
    cdef char* text
    must(pl.get_nchars(source, &length, &text, CVT_ATOMIC | REP_UTF8))
    return text_term(kind, text, length)


cdef inline Term atom_term(Handle atom) except 0 nogil:
    cdef Word key = atom
    cdef Record* record = intern(&atoms, &key, 1)
    cdef Handle holder
    if not record.first:
        pl.register_atom(atom)
        holder = pl.new_term_ref()
        pl.put_atom(holder, atom)
        record.first = get_text(holder, ATOM)
        pl.reset_term_refs(holder)
    return record.first


cdef Term get_term(Handle source, Arena* scratch, int depth) except 0 nogil:
    cdef int kind = pl.term_type(source)
    cdef Handle name, item, rest
    cdef int64_t integer
    cdef double real
    cdef size_t size, i, base = stack.size()
    cdef Term term
    if kind == PL_ATOM:
        pl.get_atom(source, &name)
        return atom_term(name)
    if kind == PL_INTEGER and pl.get_int64(source, &integer) and fits(integer):
        return integer_term(integer)
    if kind == PL_FLOAT:
        pl.get_float(source, &real)
        return float_term(real)
    if kind in (PL_INTEGER, PL_RATIONAL, PL_STRING):
        return get_text(source, TEXT if kind == PL_STRING else HUGE)
    if kind == PL_VARIABLE:
        refuse("a term has an unbound variable")
    if kind not in (PL_TERM, PL_NIL, PL_LIST_PAIR):
        refuse("a term holds a dict or a blob; use atoms, numbers, strings, lists and compounds")
    if depth > DEEPEST:
        refuse("a term is cyclic or nested more than 1000 deep")
    item = pl.new_term_ref()
    if kind != PL_TERM and pl.skip_list(source, 0, &size) == PL_LIST:
        stack.push_back(LIST)
        stack.push_back(0)
        rest = pl.copy_term_ref(source)
        while pl.get_list(rest, item, rest):
            term = get_term(item, scratch, depth + 1)
            stack.push_back(term)
    else:
        pl.get_name_arity_sz(source, &name, &size)
        stack.push_back(COMPOUND)
        stack.push_back(atom_term(name))
        for i in range(size):
            pl.get_arg_sz(i + 1, source, item)
            term = get_term(item, scratch, depth + 1)
            stack.push_back(term)
    pl.reset_term_refs(item)
    term = keyed_term(&stack[base], stack.size() - base, scratch)
    stack.resize(base)
    return term


cdef int get_facts(Handle facts, StateBuilder builder, const char* wanted, size_t known) except -1 nogil:
    """Add a list of facts to the builder: all if `known` is -1, or else those of the wanted relations."""
    cdef Handle fact = pl.new_term_ref(), argument = pl.new_term_ref(), rest = pl.copy_term_ref(facts)
    cdef Word[2] functor
    cdef Record* record
    cdef size_t relation, i
    cdef Term term
    builder.start()
    while pl.get_list(rest, fact, rest):
        if not pl.get_name_arity_sz(fact, <Handle*>&functor[0], <size_t*>&functor[1]):
            refuse("a state holds something that is not a fact")
        record = intern(&functors, functor, 2)
        if not record.first:
            record.first = relation_number(atom_term(functor[0]), functor[1]) + 1
        relation = record.first - 1
        if not functor[1] and pl.term_type(fact) == PL_TERM:  # f() is not the fact f
            relation = relation_number(get_term(fact, NULL, 0), 0)
        if known == <size_t>-1 or relation < known and wanted[relation]:
            for i in range(functor[1]):
                pl.get_arg_sz(i + 1, fact, argument)
                term = get_term(argument, NULL, 0)
                stack.push_back(term)
            builder.add(relation, stack.data())
            stack.clear()
    if not pl.get_nil(rest):
        refuse("a state is not a list")
    pl.reset_term_refs(fact)
    return 0


cdef inline Handle atom_handle(Term atom) noexcept nogil:
    cdef Record* record = <Record*>atom
    if not record.first:
        record.first = pl.new_atom_mbchars(REP_UTF8, length_of(atom), text_of(atom))
    return record.first


cdef int put_compound(Handle target, Term name, const Term* arguments, size_t arity) except -1 nogil:
    cdef size_t i
    if arity == 0:
        return put_empty(target, name)
    cdef Handle first = pl.new_term_refs(arity)
    must(first != 0)
    for i in range(arity):
        put_term(first + i, arguments[i])
    must(pl.cons_functor_v(target, pl.new_functor_sz(atom_handle(name), arity), first))
    pl.reset_term_refs(first)
    return 0


cdef int put_empty(Handle target, Term name) except -1 nogil:
    """A compound such as f(). PL_cons_functor_v would make the atom."""
    cdef Handle first = pl.new_term_refs(3)
    pl.put_atom(first + 1, atom_handle(name))
    pl.put_nil(first + 2)
    must(pl.call_predicate(NULL, QUIETLY, pl.predicate("compound_name_arguments", 3, "system"), first))
    return must(pl.put_term(target, first))


cdef int put_list(Handle target, const Term* items, size_t count) except -1 nogil:
    cdef Handle item = pl.new_term_ref()
    cdef size_t i
    pl.put_nil(target)
    for i in reversed(range(count)):
        put_term(item, items[i])
        must(pl.cons_list(target, item, target))
    pl.reset_term_refs(item)
    return 0


cdef int put_term(Handle target, Term term) except -1 nogil:
    cdef int kind = kind_of(term)
    if kind == ATOM:
        return must(pl.put_atom(target, atom_handle(term)))
    if is_integer(term):
        return must(pl.put_int64(target, integer_of(term)))
    if is_float(term):
        return must(pl.put_float(target, number_of(term)))
    if kind == COMPOUND:
        return put_compound(target, name_of(term), arguments_of(term), arity_of(term))
    if kind == LIST:
        return put_list(target, arguments_of(term), arity_of(term))
    if kind == TEXT:
        return must(pl.put_chars(target, PL_STRING | REP_UTF8, length_of(term), text_of(term)))
    return must(pl.chars_to_term(text_of(term), target))


def call(bytes module, bytes name, term):
    """Call `module:name(term, Result)` once, and return the result, or None if it failed."""
    cdef KeyMap scratch = KeyMap(NULL, 0, 0, 0, Arena(NULL, 0, 0))
    cdef void* predicate = pl.predicate(name, 2, module)
    cdef Handle frame = pl.open_foreign_frame(), arguments = pl.new_term_refs(2)
    cdef bint succeeded
    try:
        put_term(arguments, from_python(term, &scratch.arena))
        with nogil:
            succeeded = pl.call_predicate(NULL, QUIETLY, predicate, arguments)
        return to_python(get_term(arguments + 1, &scratch.arena, 0)) if succeeded else None
    finally:
        stack.clear()
        pl.discard_foreign_frame(frame)
        destroy(&scratch)


def run(goal):
    """Run a goal that must succeed."""
    cdef Handle frame = pl.open_foreign_frame(), argument = pl.new_term_ref()
    try:
        put_term(argument, from_python(goal))
        if not pl.call_predicate(NULL, QUIETLY, pl.predicate("call", 1, "system"), argument):
            raise RuntimeError(f"Prolog could not run {goal}")
    finally:
        pl.discard_foreign_frame(frame)
