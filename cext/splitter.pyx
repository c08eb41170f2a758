"""The passes over rows that growing a tree needs. A node is a range of `order`, which splits keep stable.

Passes that take a range and a machine release the GIL, so threads can share a node between them.
"""

cimport cython
from libc.math cimport INFINITY, fabs, frexp, ldexp, rint
from libc.stdint cimport uint16_t, uint64_t
from libcpp.vector cimport vector

from rrl.native.bitsets cimport lowest_bit
from rrl.native.results cimport TestResults, Scale
from rrl.native.criterion cimport Criterion, gain
from rrl.native.examples cimport Examples, as_array
from rrl.native.joins cimport BigNumber, Machine
from rrl.native.terms cimport Term, to_python

cdef enum:
    MOST_HELD = 8192  # words of flags whose sums wait, which then fit the processor's cache


@cython.final
cdef class Sums:
    """Sums of the rows' statistics: for each yes-or-no candidate that they pass, then for each bin of each number."""

    cdef vector[double] values

    def add(self, Sums other not None, double factor=1):
        cdef size_t i
        for i in range(self.values.size()):
            self.values[i] += factor * other.values[i]

    def as_array(self):
        return as_array("d", self.values.data(), self.values.size())


cdef inline void accumulate(double* sums, const double* statistics, size_t width) noexcept nogil:
    cdef size_t i
    cdef double first, second
    if width == 2:
        first, second = sums[0] + statistics[0], sums[1] + statistics[1]
        sums[0], sums[1] = first, second
    else:
        for i in range(width):
            sums[i] += statistics[i]


cdef inline void spread(double* sums, uint64_t flags, const double* statistics, size_t width) noexcept nogil:
    """Add the statistics to the sums of each flag that is set in a word."""
    while flags:
        accumulate(sums + lowest_bit(flags) * width, statistics, width)
        flags &= flags - 1


@cython.final
cdef class Splitter:
    """The rows of one growing tree, with their statistics and the stored bindings of their variables.

    Each node owns a range of the rows. A split reorders only that range, and keeps the order within each child.
    """

    cdef Examples examples
    cdef const int[::1] rows
    cdef vector[int] order  # indices into `rows`
    cdef vector[vector[int]] places  # by level and index: the row's place in that level's TestResults
    cdef vector[vector[Term]] values  # by variable and index, for variables with one binding
    cdef vector[double] statistics  # by index
    cdef size_t width

    def __init__(self, Examples examples not None, const int[::1] rows not None):
        cdef Py_ssize_t index
        self.examples, self.rows = examples, rows
        for index in range(rows.shape[0]):
            examples.actions.at(rows[index])
            self.order.push_back(index)

    def set_statistics(self, columns, bint centre=False):
        """Round each column to a grid on which its sums are exact, so no order of adding can change a split.

        With `centre`, the last is first shifted to a mean of 0, which keeps small differences between large values.
        """
        cdef const double[::1] column
        cdef size_t index, which
        cdef double total, unit, mean
        cdef int exponent
        self.width = len(columns)
        self.statistics.resize(self.order.size() * self.width)
        for which, column in enumerate(columns):
            if <size_t>column.shape[0] != self.order.size():
                raise ValueError("one statistic is needed for each row")
            total = 0
            mean = self.moments(0, self.order.size(), column)[0] if centre and which == self.width - 1 else 0
            for index in range(self.order.size()):
                total += fabs(column[index] - mean)
            frexp(total, &exponent)
            unit = ldexp(1, max(exponent - 52, -1000))
            for index in range(self.order.size()):
                self.statistics[index * self.width + which] = rint((column[index] - mean) / unit) * unit

    def restore_order(self):
        """Undo all splits, so that the rows of a decision are together again."""
        cdef size_t index
        for index in range(self.order.size()):
            self.order[index] = index

    def indices(self, size_t start, size_t stop):
        return as_array("i", self.order.data() + start, stop - start)

    def totals(self, size_t start, size_t stop):
        cdef vector[double] totals = vector[double](self.width)
        cdef size_t at
        for at in range(start, stop):
            accumulate(totals.data(), &self.statistics[self.order[at] * self.width], self.width)
        return totals

    def moments(self, size_t start, size_t stop, const double[::1] column):
        """The mean of a column over a node, and the sum of squares around it."""
        cdef double origin = column[self.order[start]] if start < stop else 0
        cdef double total = 0, squares = 0, offset, count = max(stop - start, <size_t>1)
        cdef size_t at
        for at in range(start, stop):
            offset = column[self.order[at]] - origin
            total += offset
            squares += offset * offset
        return origin + total / count, max(squares - total * total / count, 0)

    cdef inline int visit(self, Machine machine, size_t at, int* loaded, vector[int]& fixed) except -1 nogil:
        cdef int index = self.order[at], variable
        cdef int decision = self.examples.owners[self.rows[index]]
        if decision != loaded[0]:
            machine.load(self.examples.observation(decision))
            loaded[0] = decision
        machine.consider(self.examples.actions[self.rows[index]])
        for variable in fixed:
            machine.slots[variable] = self.values[variable][index]
        return index

    def new_results(self, size_t rows, size_t level, flag_count, number_count):
        while self.places.size() <= level:
            self.places.push_back(vector[int](self.order.size()))
        return TestResults(rows, level, flag_count, number_count)

    def fill(self, Machine machine, size_t start, size_t stop, size_t origin, TestResults stored, int entry,
             vector[int] fixed):
        """Run a query pack on some rows of the node that starts at `origin`, and store the results."""
        cdef vector[double] ranges = vector[double](2 * stored.number_count)
        cdef size_t at, number
        cdef BigNumber large
        cdef int loaded = -1, index
        try:
            with nogil:
                for at in range(start, stop):
                    index = self.visit(machine, at, &loaded, fixed)
                    self.places[stored.level][index] = at - origin
                    for number in range(stored.number_count):
                        ranges[2 * number], ranges[2 * number + 1] = INFINITY, -INFINITY
                    machine.flags, machine.flag_offset = stored.flags.data() + (at - origin) * stored.words, 0
                    machine.ranges = ranges.data()
                    machine.solve(entry)
                    if stored.number_count:
                        stored.store_ranges(at - origin, ranges.data())
                    for large in machine.large:
                        with gil:
                            number = (large.range - ranges.data()) // 2
                            stored.large.setdefault(number, []).append((at - origin, to_python(large.number)))
        finally:
            machine.unload()

    def reserve_variables(self, vector[int] variables):
        cdef size_t variable
        for variable in variables:
            self.values.resize(max(self.values.size(), variable + 1))
            self.values[variable].resize(self.order.size())

    def bind(self, Machine machine, size_t start, size_t stop, int entry, vector[int] fixed, vector[int] variables):
        """Store a binding of the variables for each row, and return those that have several in some row."""
        cdef vector[char] varies = vector[char](variables.size())
        cdef size_t at, i, varying = 0
        cdef int loaded = -1, index
        try:
            with nogil:
                for at in range(start, stop):
                    index = self.visit(machine, at, &loaded, fixed)
                    machine.solve(entry)
                    for i in range(variables.size()):
                        if machine.witnessed:  # a test that draws at random may fail this time
                            self.values[variables[i]][index] = machine.builder.share(machine.witness[i], True)
                        if not varies[i] and (not machine.witnessed or machine.varies[i]):
                            varies[i], varying = True, varying + 1
                    if varying == variables.size():
                        break
        finally:
            machine.unload()
        return {variables[i] for i in range(variables.size()) if varies[i]}

    def collect(self, Machine machine, size_t start, size_t stop, int entry, vector[int] fixed):
        """What a program collects on each row: the rows' indices, and the terms."""
        cdef size_t at
        cdef int loaded = -1, index
        cdef vector[int] indices
        found = []
        try:
            for at in range(start, stop):
                index = self.visit(machine, at, &loaded, fixed)
                machine.bag.clear()
                machine.solve(entry)
                for term in machine.bag:  # now, as those that the machine has built last only for the state
                    found.append(to_python(term))
                indices.resize(len(found), index)
        finally:
            machine.unload()
        return as_array("i", indices.data(), indices.size()), found

    def sums(self, size_t start, size_t stop, TestResults stored not None):
        cdef Sums sums = Sums()
        cdef size_t width = self.width, columns = stored.scales.size(), at, column
        cdef const int* places = self.places[stored.level].data()
        cdef const double* statistics
        cdef const uint16_t* bins
        sums.values.resize((stored.flag_count + stored.lows.size()) * width)
        cdef double* bin_sums = sums.values.data() + stored.flag_count * width
        with nogil:
            self.sum_flags(start, stop, stored, sums.values.data())
            for at in range(start, stop if columns else start):
                statistics = &self.statistics[self.order[at] * width]
                bins = stored.bins.data() + places[self.order[at]] * columns
                for column in range(columns):
                    accumulate(bin_sums + (stored.scales[column].first + bins[column]) * width, statistics, width)
        return sums

    cdef int sum_flags(self, size_t start, size_t stop, TestResults stored, double* sums) except -1 nogil:
        """Rows often agree on a whole word of flags, so each word has a small hash table that sums them by value."""
        cdef size_t width = self.width, bits = 0, at, word, slot, i
        cdef const int* places = self.places[stored.level].data()
        cdef const double* statistics
        cdef const uint64_t* row
        cdef uint64_t flags
        while (<size_t>8 << bits) < stop - start and stored.words << bits < MOST_HELD and bits < 8:
            bits += 1
        cdef vector[uint64_t] values = vector[uint64_t](stored.words << bits)
        cdef vector[double] held = vector[double](values.size() * width)
        for at in range(start, stop):
            statistics = &self.statistics[self.order[at] * width]
            row = stored.flags.data() + places[self.order[at]] * stored.words
            for word in range(stored.words):
                flags = row[word]
                if not flags:
                    continue
                slot = (word << bits) + ((flags * <uint64_t>0x9E3779B97F4A7C15ULL) >> 32 >> (32 - bits))
                if values[slot] == flags:
                    accumulate(&held[slot * width], statistics, width)
                else:
                    spread(sums + 64 * word * width, values[slot], &held[slot * width], width)
                    values[slot] = flags
                    for i in range(width):
                        held[slot * width + i] = statistics[i]
        for slot in range(values.size()):
            spread(sums + 64 * (slot >> bits) * width, values[slot], &held[slot * width], width)
        return 0

    def flag_columns(self, size_t start, size_t stop, TestResults stored not None):
        """For each yes-or-no candidate, one bit for each of all the rows: set if it is in the node, and passes."""
        cdef size_t width = (self.order.size() + 63) // 64, at, word, place
        cdef vector[uint64_t] columns = vector[uint64_t](stored.flag_count * width)
        cdef uint64_t flags
        cdef int index
        for at in range(start, stop):
            index = self.order[at]
            place = self.places[stored.level][index]
            for word in range(stored.words):
                flags = stored.flags[place * stored.words + word]
                while flags:
                    columns[(64 * word + lowest_bit(flags)) * width + index // 64] |= <uint64_t>1 << index % 64
                    flags &= flags - 1
        return as_array("Q", columns.data(), columns.size())

    def number_columns(self, size_t start, size_t stop, TestResults stored not None):
        """For each scale: its candidate, whether it serves "at least" and "at most", and its bins.

        Those are the bin of each of all the rows, with 0 for no number, and the least and greatest value in each bin.
        """
        cdef size_t count = stored.scales.size(), column, at
        cdef vector[uint16_t] bins
        cdef Scale scale
        found = []
        for column in range(count):
            scale = stored.scales[column]
            bins.assign(self.order.size(), 0)
            for at in range(start, stop):
                bins[self.order[at]] = stored.bins[self.places[stored.level][self.order[at]] * count + column]
            lows = as_array("d", &stored.lows[scale.first], scale.bins)
            highs = as_array("d", &stored.highs[scale.first], scale.bins)
            if scale.number not in stored.ranked:  # whose bins hold ranks, not values
                by_row = as_array("H", bins.data(), bins.size())
                found.append((scale.number, scale.at_least, scale.at_most, by_row, lows, highs))
        return found

    def partition(self, size_t start, size_t stop, TestResults stored not None, choice):
        """Move the rows that pass to the front, and return where the others start."""
        cdef size_t column, low, high, at, place, kept = start
        cdef vector[int] others
        cdef bint passes, numeric = len(choice) > 1
        cdef int index
        column, low, high = choice if numeric else (choice[0], 0, 0)
        with nogil:
            for at in range(start, stop):
                index = self.order[at]
                place = self.places[stored.level][index]
                if numeric:
                    passes = low <= stored.bins[place * stored.scales.size() + column] <= high
                else:
                    passes = stored.flags[place * stored.words + column // 64] >> column % 64 & 1
                if passes:
                    self.order[kept] = index
                    kept += 1
                else:
                    others.push_back(index)
            for at in range(others.size()):
                self.order[kept + at] = others[at]
        return kept


def best_flag(const double[::1] sums, const double[::1] weights, vector[double] total, Criterion criterion):
    """The greatest weighted gain among yes-or-no candidates, that gain unweighted, and the candidate."""
    cdef vector[double] scratch = total
    cdef double best = 0, plain = 0, found
    cdef Py_ssize_t flag, chosen = -1
    for flag in range(weights.shape[0]):
        if weights[flag]:
            found = gain(&criterion, &sums[flag * criterion.width], total.data(), scratch.data())
            if found * weights[flag] > best:
                best, plain, chosen = found * weights[flag], found, flag
    return best, plain, chosen


def best_threshold(TestResults stored, Sums sums, const double[::1] weights, vector[double] total, Criterion criterion):
    """The same among thresholds: the gains, the candidate, the choice, its direction, and the values beside the cut."""
    cdef vector[double] yes, scratch = total
    cdef const double* bins
    cdef double best = 0, found, inside
    cdef size_t column, step, at, i, width = criterion.width
    cdef int upward
    cdef bint empty
    cdef Scale scale
    result = None
    for column in range(stored.scales.size()):
        scale = stored.scales[column]
        bins = sums.values.data() + (stored.flag_count + scale.first) * width
        for upward in (True, False):
            if not weights[scale.number] or not (scale.at_least if upward else scale.at_most):
                continue
            yes.assign(width, 0)
            inside, leading = 0, False
            for step in range(1, scale.bins):
                at = scale.bins - step if upward else step
                empty = True
                for i in range(width):
                    empty &= bins[at * width + i] == 0
                if empty:
                    continue
                if leading:
                    result[6] = stored.highs[scale.first + at] if upward else stored.lows[scale.first + at]
                    leading = False
                accumulate(yes.data(), bins + at * width, width)
                found = gain(&criterion, yes.data(), total.data(), scratch.data())
                if found * weights[scale.number] > best * (1 + 1e-12):
                    best, leading = found * weights[scale.number], True
                    inside = stored.lows[scale.first + at] if upward else stored.highs[scale.first + at]
                    choice = (column, at, scale.bins) if upward else (column, <size_t>1, at)
                    result = [best, found, scale.number, choice, bool(upward), inside, None]
    if result and result[2] in stored.ranked:  # no float need lie between two of its values
        result[5:] = stored.ranked[result[2]][int(result[5])], None
    return result


def extent(const double[::1] column):
    """The least and the greatest value."""
    cdef double low = INFINITY, high = -INFINITY
    cdef Py_ssize_t index
    for index in range(column.shape[0]):
        low, high = min(low, column[index]), max(high, column[index])
    return low, high


def rescaled(const double[::1] column, double origin, double unit):
    """Each value's distance from `origin`, in units."""
    cdef vector[double] values = vector[double](column.shape[0])
    cdef Py_ssize_t index
    for index in range(column.shape[0]):
        values[index] = (column[index] - origin) / unit
    return as_array("d", values.data(), values.size())
