"""Stored test results, with numbers put in bins."""

cimport cython
from libc.math cimport INFINITY, NAN, fabs, isnan
from libcpp.algorithm cimport sort, upper_bound

from rrl.native.terms import Rational

cdef enum:
    MOST_BINS = 4096


@cython.final
cdef class TestResults:
    """For each row at a node, the results of one query pack's candidate tests.

    A yes-or-no test gives a flag. A test with a threshold gives a number, which is stored as the bin that it falls in.
    """

    def __cinit__(self, size_t rows, size_t level, size_t flag_count, size_t number_count):
        self.rows, self.level, self.flag_count, self.number_count = rows, level, flag_count, number_count
        self.words = (flag_count + 63) // 64
        self.flags.resize(rows * self.words)
        self.greatest.resize(rows * number_count)
        self.least.resize(number_count)
        self.large, self.ranked = {}, {}

    cdef int store_ranges(self, size_t place, const double* ranges) except -1 nogil:
        cdef size_t number
        for number in range(self.number_count):
            self.store_range(place, number, ranges[2 * number], ranges[2 * number + 1])
        return 0

    cdef inline int store_range(self, size_t place, size_t number, double low, double high) except -1 nogil:
        self.greatest[number * self.rows + place] = high if low <= high else NAN
        if low < high:
            if self.least[number].size() < self.rows:
                with gil:  # so that only one thread makes it
                    if self.least[number].empty():
                        self.least[number].reserve(self.rows)
                        self.least[number].assign(self.rows, NAN)
            self.least[number][place] = low
        return 0

    cdef int bin_numbers(self) except -1 nogil:
        cdef size_t number, row, column
        cdef vector[double]* least
        cdef double* greatest
        for number in range(self.number_count):
            self.scales.push_back(Scale(number, True, self.least[number].empty(), 0, 0))
            if not self.least[number].empty():
                self.scales.push_back(Scale(number, False, True, 0, 0))
        self.bins.resize(self.rows * self.scales.size())
        for column in range(self.scales.size()):
            number = self.scales[column].number
            least, greatest = &self.least[number], self.greatest.data() + number * self.rows
            if not self.scales[column].at_least:
                for row in range(self.rows):
                    if isnan(least[0][row]):
                        least[0][row] = greatest[row]
            self.bin_column(greatest if self.scales[column].at_least else least.data(), column)
        self.greatest.clear()
        self.greatest.shrink_to_fit()
        self.least.clear()
        return 0

    cdef int bin_column(self, const double* values, size_t column) except -1 nogil:
        cdef size_t first = self.lows.size(), stride = self.scales.size(), row, i, distinct = 0, filled = 0
        cdef double low = INFINITY, high = -INFINITY
        cdef bint whole = True, full
        cdef vector[double] ordered
        for row in range(self.rows):
            if not isnan(values[row]):
                low, high = min(low, values[row]), max(high, values[row])
                whole &= fabs(values[row]) < 1e15 and values[row] == <long long>values[row]
        self.lows.push_back(NAN)
        self.highs.push_back(NAN)
        if low <= high and whole and high - low < min(<size_t>MOST_BINS, 4 * self.rows):
            for i in range(<size_t>(high - low) + 1):
                self.lows.push_back(low + i)
                self.highs.push_back(low + i)
            for row in range(self.rows):
                self.bins[row * stride + column] = 0 if isnan(values[row]) else <int>(values[row] - low) + 1
        elif low <= high:
            for row in range(self.rows):
                if not isnan(values[row]):
                    ordered.push_back(values[row])
            sort(ordered.begin(), ordered.end())
            for i in range(ordered.size()):
                distinct += i == 0 or ordered[i] != ordered[i - 1]
            for i in range(ordered.size()):
                full = distinct <= MOST_BINS or filled > ordered.size() // MOST_BINS
                if i == 0 or ordered[i] != ordered[i - 1] and full:
                    self.lows.push_back(ordered[i])
                    self.highs.push_back(ordered[i])
                    filled = 0
                self.highs[self.highs.size() - 1] = ordered[i]
                filled += 1
            for row in range(self.rows):
                if not isnan(values[row]):
                    i = upper_bound(self.lows.begin() + first + 1, self.lows.end(), values[row]) - self.lows.begin()
                    self.bins[row * stride + column] = i - first - 1
        self.scales[column].first, self.scales[column].bins = first, self.lows.size() - first
        return 0

    def _rank(self, size_t number, pairs):
        """Put ranks in place of a number's values, as some of those are more exact than a float."""
        cdef double* greatest = self.greatest.data() + number * self.rows
        cdef size_t row
        for row in range(self.rows):
            pairs.append((row, greatest[row]))
            if not self.least[number].empty():
                pairs.append((row, self.least[number][row]))
        terms, by_row = {}, {}
        for place, term in pairs:
            if term == term:  # NAN stands for no number
                value = term.fraction() if type(term) is Rational else term
                terms[value] = term
                by_row.setdefault(place, []).append(value)
        ranks = {value: rank for rank, value in enumerate(sorted(terms))}
        self.ranked[number] = [terms[value] for value in ranks]
        for place, values in by_row.items():
            self.store_range(place, number, ranks[min(values)], ranks[max(values)])

    def finish(self):
        while self.large:
            self._rank(*self.large.popitem())
        with nogil:
            self.bin_numbers()
