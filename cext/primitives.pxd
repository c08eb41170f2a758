# The operations on terms from which rrl/compiler/library.pl makes Prolog's own predicates.
# NOTHING means that only Prolog can say.

from libcpp.vector cimport vector

from rrl.native.building cimport TermBuilder
from rrl.native.ordering cimport UNORDERED, Keyed, merge_sort, order
from rrl.native.program cimport Primitive
from rrl.native.terms cimport (
    ATOM, COMPOUND, HUGE, LIST, NOTHING, TEXT, Term, arguments_of, arity_of, integer_of, integer_term, is_float,
    is_integer, kind_of, name_of,
)

cdef enum:
    NO_MATCH = 1  # in place of a term: the goal fails


cdef inline Term category(Term term) noexcept nogil:
    """0 for an integer, 1 a float, 2 an atom, 3 a string, 4 the empty list, 5 another list, and 6 another compound."""
    cdef int kind = kind_of(term)
    if kind == HUGE:
        return NOTHING
    if kind == LIST:
        return integer_term(5 if arity_of(term) else 4)
    return integer_term(2 if kind == ATOM else 3 if kind == TEXT else 6 if kind == COMPOUND else is_float(term))


cdef inline Term sorted_list(TermBuilder builder, Term items, size_t how) except? 0 nogil:
    """`how` is 4 times the argument to sort on, or 0 for the item, plus 2 to go downwards and 1 to drop repeats."""
    cdef size_t count = arity_of(items), place = how // 4, base, i
    cdef vector[Keyed] keyed
    cdef Term item
    keyed.resize(2 * count)
    for i in range(count):
        item = arguments_of(items)[i]
        if place and (kind_of(item) != COMPOUND or arity_of(item) < place):
            return NOTHING
        keyed[i] = Keyed(arguments_of(item)[place - 1] if place else item, item)
    if not merge_sort(keyed.data(), keyed.data() + count, count, -1 if how & 2 else 1):
        return NOTHING
    base = builder.begin(NOTHING)
    for i in range(count):
        if not (how & 1 and i and keyed[i].key == keyed[i - 1].key):
            builder.keys.push_back(keyed[i].item)
    return builder.finish(base)


cdef inline Term on_list(TermBuilder builder, int primitive, Term items, Term other) except? 0 nogil:
    cdef const Term* first = arguments_of(items)
    cdef size_t count = arity_of(items), number = integer_of(other), base, i
    if primitive == Primitive.LENGTH:
        return integer_term(count)
    if primitive == Primitive.REVERSE:
        base = builder.begin(NOTHING)
        for i in reversed(range(count)):
            builder.keys.push_back(first[i])
        return builder.finish(base)
    if primitive == Primitive.JOIN:
        if kind_of(other) != LIST:
            return NOTHING
        base = builder.begin(NOTHING)
        builder.extend(first, count)
        builder.extend(arguments_of(other), arity_of(other))
        return builder.finish(base)
    if not is_integer(other):
        return NOTHING
    if primitive == Primitive.SORT:
        return sorted_list(builder, items, number)
    if primitive == Primitive.ITEM:
        return first[number] if number < count else <Term>NO_MATCH
    if number > count:
        return NO_MATCH
    if primitive == Primitive.TAKE:
        return builder.list_of(first, number)
    return builder.list_of(first + number, count - number)


cdef inline Term apply(TermBuilder builder, int primitive, Term left, Term right, Term pair) except? 0 nogil:
    """`pair` is the name '[|]', which only a list that does not end in [] has."""
    cdef size_t base
    cdef int found
    if primitive == Primitive.HEAD or primitive == Primitive.TAIL:
        if kind_of(left) == COMPOUND and name_of(left) == pair and arity_of(left) == 2:
            return arguments_of(left)[primitive == Primitive.TAIL]
        if kind_of(left) != LIST or arity_of(left) == 0:
            return NO_MATCH
        if primitive == Primitive.HEAD:
            return arguments_of(left)[0]
        return builder.list_of(arguments_of(left) + 1, arity_of(left) - 1)
    if primitive == Primitive.PREPEND:
        base = builder.begin(<Term>NOTHING if kind_of(right) == LIST else pair)
        builder.keys.push_back(left)
        if kind_of(right) == LIST:
            builder.extend(arguments_of(right), arity_of(right))
        else:
            builder.keys.push_back(right)
        return builder.finish(base)
    if primitive == Primitive.CATEGORY:
        return category(left)
    if primitive == Primitive.ORDER:
        found = order(left, right)
        return <Term>NOTHING if found == UNORDERED else integer_term(found)
    return on_list(builder, primitive, left, right) if kind_of(left) == LIST else <Term>NOTHING
