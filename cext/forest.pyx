"""Prediction with compiled trees."""

cimport cython
from libc.math cimport INFINITY, fabs, floor

from rrl.native.examples cimport Examples, as_array
from rrl.native.keymap cimport Record, Word, destroy, intern
from rrl.native.program cimport MOST_SLOTS, Operator
from rrl.native.terms cimport NOTHING, float_term, integer_of, integer_term


@cython.final
cdef class Forest:
    """Compiled trees, which give each row the value of its leaf.

    Equal tests are shared between nodes and trees, and each is run at most once a row, or once a state.
    """

    def __init__(self, Machine machine not None, widen):
        self.machine, self.widen = machine, widen

    def __dealloc__(self):
        destroy(&self.widened)

    def __len__(self):
        return self.nodes.size()

    def add_test(self, int entry, vector[int] inputs, int output_count, bint numeric, bint per_row):
        """The test's number, and where the values of its variables will be."""
        cdef Test test
        cdef int place
        for place in inputs:
            self.values.at(place)
        if inputs.size() > MOST_SLOTS:
            raise IndexError("a test has more inputs than a frame has slots")
        test.stamp, test.per_row, test.numeric, test.entry = 0, per_row, numeric, entry
        test.first_input, test.input_count = self.inputs.size(), inputs.size()
        test.first_output, test.output_count = self.values.size(), output_count
        self.tests.push_back(test)
        self.inputs.insert(self.inputs.end(), inputs.begin(), inputs.end())
        self.values.resize(self.values.size() + output_count)
        return self.tests.size() - 1, test.first_output

    def add_node(self, double threshold, int test=-1, bint at_most=False, int yes=0, int no=0, bit=0):
        if test >= 0 and (<size_t>test >= self.tests.size() or min(yes, no) <= <int>self.nodes.size()):
            raise IndexError("a node needs a known test, and children that come after it")
        self.last_child = max(self.last_child, <size_t>max(yes, no))
        self.nodes.push_back(Node(threshold, bit, test, at_most, yes, no))

    cdef int load(self, Observation seen) except -1 nogil:
        if self.last_child:
            self.nodes.at(self.last_child)
        self.stamps[0] += 1
        return self.machine.load(seen)

    cdef void consider(self, Term action) noexcept nogil:
        self.stamps[1] += 1
        self.machine.consider(action)

    cdef int evaluate(self, Test* test) except -1 nogil:
        cdef int i
        for i in range(test.input_count):
            self.machine.slots[i] = self.values[self.inputs[test.first_input + i]]
        test.bounds[0], test.bounds[1] = INFINITY, -INFINITY
        self.machine.ranges = test.bounds
        cdef bint stopped = self.machine.solve(test.entry)
        test.several = stopped and test.output_count > 0
        if not test.numeric and (stopped or self.machine.witnessed):
            test.bounds[0] = test.bounds[1] = 1
            for i in range(test.output_count):
                self.values[test.first_output + i] = self.machine.witness[i]
        test.stamp = self.stamps[test.per_row] if self.machine.large.empty() else 0
        return 0

    cdef int widened_test(self, int node, uint64_t bits) except -1 nogil:
        cdef Word[2] key = [<Word>node, bits]
        cdef Record* record = intern(&self.widened, key, 2)
        if not record.first:
            with gil:
                record.first = self.widen(node, bits) + 1
        return record.first - 1

    cdef int large_passes(self, const Node* node) except -1 nogil:
        """Whether one of the big integers or rationals that its test has just found is on the node's yes side."""
        cdef bint whole = fabs(node.threshold) < 1e14 and node.threshold == floor(node.threshold)
        cdef Term threshold = integer_term(<long long>node.threshold) if whole else float_term(node.threshold)
        cdef Term low, high, holds
        cdef size_t i
        for i in range(self.machine.large.size()):
            low, high = threshold, self.machine.large[i].number
            if node.at_most:
                low, high = high, low
            holds = self.machine.delegate(Operator.AT_MOST, low, high)
            if holds == NOTHING:
                return self.machine.complain()
            if integer_of(holds):
                return True
        return False

    cdef int leaf(self, int at) except -1 nogil:
        cdef uint64_t loose = 0
        cdef const Node* node = &self.nodes[at]
        cdef size_t compiled = self.widened.count
        cdef Test* test
        cdef int number, root = at
        cdef bint passes
        while node.test >= 0:
            number = self.widened_test(at, loose) if loose else node.test
            if self.widened.count != compiled and self.machine.builder.own_count:
                # A term that the machine has built may be a constant of the new test, and so have another word now.
                self.load(self.machine.seen)
                self.consider(self.machine.action)
                return self.leaf(root)
            test = &self.tests[number]
            if test.stamp != self.stamps[test.per_row]:
                self.evaluate(test)
            passes = test.bounds[0] <= node.threshold if node.at_most else test.bounds[1] >= node.threshold
            if passes or test.stamp == 0 and self.large_passes(node):
                if test.several:
                    loose |= node.bit
                at = node.yes
            else:
                at = node.no
            node = &self.nodes[at]
        return at

    cdef double score(self, vector[int]& roots, Term action) except? -1 nogil:
        cdef double total = 0
        cdef int root, leaf
        self.consider(action)
        for root in roots:
            leaf = self.leaf(root)
            total += self.nodes[leaf].threshold
        return total

    def predict(self, vector[int] roots, Examples examples not None, const int[::1] rows, bint leaves):
        """For each row, the sum of the trees' values; or else its leaf in the first tree, counted from the root."""
        cdef vector[double] scores
        cdef vector[int] found
        cdef int loaded = -1
        cdef Py_ssize_t i
        for i in roots:
            self.nodes.at(i)
        try:
            for i in range(rows.shape[0]):
                if examples.owners.at(rows[i]) != loaded:
                    loaded = examples.owners[rows[i]]
                    self.load(examples.observation(loaded))
                if leaves:
                    self.consider(examples.actions[rows[i]])
                    found.push_back(self.leaf(roots.at(0)) - roots[0])
                else:
                    scores.push_back(self.score(roots, examples.actions[rows[i]]))
        finally:
            self.machine.unload()
        return as_array("i", found.data(), found.size()) if leaves else as_array("d", scores.data(), scores.size())
