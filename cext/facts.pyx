"""Relations, and the grouping of a state's facts by relation."""

cimport cython

from rrl.native.keymap cimport KeyMap, Record, intern
from rrl.native.terms cimport from_python

from rrl.native.terms import Empty, UnsupportedData

cdef KeyMap numbers


cdef int relation_number(Term name, size_t arity) except -1 nogil:
    cdef Relation relation = Relation(name, arity)
    cdef Record* record = intern(&numbers, <Word*>&relation, 2)
    if not record.first:
        relations.push_back(relation)
        record.first = relations.size()
    return record.first - 1


def relation(name, arity):
    return relation_number(from_python(name), arity)


cdef int too_many_facts() except -1 with gil:
    raise UnsupportedData(
        f"a state has more than {<int>MOST_FACTS:,} facts; move those that never change to the knowledge"
    )


@cython.final
cdef class StateBuilder:
    """Collects the facts of one state, and groups them by relation. It is used again for each state."""

    cdef void start(self) noexcept nogil:
        cdef int relation
        for relation in self.order:
            self.groups[relation].clear()
        self.order.clear()
        self.count = 0

    cdef int add(self, int relation, const Term* arguments) except -1 nogil:
        cdef size_t i
        if <size_t>relation >= self.groups.size():
            self.groups.resize(relations.size())
        cdef vector[Word]* group = &self.groups[relation]
        if group.empty():
            self.order.push_back(relation)
            group.push_back(<Word>relation << 32)
        group[0][0] += 1
        for i in range(relations[relation].arity):
            group.push_back(arguments[i])
        self.count += 1
        return too_many_facts() if self.count > MOST_FACTS else 0

    cdef int add_python(self, object facts) except -1:
        cdef vector[Term] arguments
        for fact in facts:
            if isinstance(fact, (str, Empty)):
                parts = (fact,)
            elif isinstance(fact, tuple) and fact and isinstance(fact[0], str):
                parts = fact
            else:
                raise UnsupportedData(f"{fact!r} is not a fact: use a string or a tuple (name, arguments...)")
            arguments.clear()
            for argument in parts[1:]:
                arguments.push_back(from_python(argument))
            self.add(relation_number(from_python(parts[0]), arguments.size()), arguments.data())
        return 0

    cdef int finish(self, vector[Word]& cells) except -1 nogil:
        cdef int relation
        for relation in self.order:
            cells.insert(cells.end(), self.groups[relation].begin(), self.groups[relation].end())
        self.start()
        return 0
