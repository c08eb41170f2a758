"""The store of compiled tests."""

cimport cython

from rrl.native.keymap cimport allocate, destroy
from rrl.native.terms cimport NOTHING, from_python

from rrl.native.terms import UnsupportedData, Var


cdef Term operand(object value) except? 0:
    if value is None:
        return NOTHING
    return <Word>2 << 48 | slot(value.name) if type(value) is Var else from_python(value)


cdef Word slot(object number) except? 0:
    """A policy or a checkpoint decides how many slots its tests take."""
    if not 0 <= number <= MOST_SLOTS:
        raise UnsupportedData(f"a test has more than {<int>MOST_SLOTS:,} variables and operations; split it up")
    return number


@cython.final
cdef class Program:
    """All of a problem's compiled tests: operations, procedures and tables. It only grows, so numbers stay valid."""

    def __cinit__(self):
        self.views = 1

    def __dealloc__(self):
        destroy(&self.memory)

    def add(self, Code code, int next=0, int other=0, int target=0, operands=(), checks=(), outputs=(), once=False):
        if len(checks) > WIDEST or code in (CALL, FRESH) and len(operands) > WIDEST:
            raise UnsupportedData(f"a test has more than {<int>WIDEST} arguments; split it up")
        cdef Term* terms = allocate(&self.memory.arena, len(operands) + 2 * (len(checks) + len(outputs)))
        cdef Column* columns = <Column*>(terms + len(operands))
        cdef size_t i
        for i, value in enumerate(operands):
            terms[i] = <Term>value if code in (ALL, SWEEP, SIFT) else operand(value)
        for i, (position, value) in enumerate([*checks, *outputs]):
            columns[i] = Column(position, operand(value))
        self.closes |= code == CLOSE
        if code == FACTS:
            self.wanted.resize(max(self.wanted.size(), <size_t>target + 1))
            self.wanted[target] = True
        self.operations.push_back(Operation(
            code, next, other, target, len(operands), len(checks), len(outputs), once,
            terms, columns, columns + len(checks),
        ))
        return self.operations.size() - 1

    def add_table(self, rows, int width):
        cdef Term* cells = allocate(&self.memory.arena, len(rows) * width)
        if not set(map(len, rows)) <= {width}:
            raise ValueError("a table's rows differ in length")
        self.tables.push_back(Table(cells, len(rows)))
        self.table_widths.push_back(width)
        for row in rows:
            for value in row:
                cells[0] = from_python(value)
                cells += 1
        return self.tables.size() - 1

    def add_procedure(self, Lifetime lifetime, int width):
        self.procedures.push_back(Procedure(PROLOG, lifetime, 0, 0, width))
        return self.procedures.size() - 1

    def define(self, size_t procedure, Route route, int entry, int frame):
        cdef Procedure* defined = &self.procedures.at(procedure)
        defined.route, defined.entry, defined.frame = route, entry, frame

    def route(self, size_t procedure):
        return Route(self.procedures.at(procedure).route)

    def set_listing(self, int entry, size_t views, bint by_row):
        self.listing, self.views = entry, views
        self.lists_by_row |= by_row

    def reserve_frame(self, slots):
        self.widest_frame = max(self.widest_frame, <int>slot(slots))

    def lifetime(self, size_t procedure):
        return Lifetime(self.procedures.at(procedure).lifetime)
