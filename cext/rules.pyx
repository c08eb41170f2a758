"""The beam search for one rule of a priority list.

A rule is a set of conditions, and fires in each state where some action meets them all. There it picks evenly among
those actions. So it gains, in that state,

    weight * (the regret without it - caution * the mean regret of its matches)

Condition 2f says that feature f holds, and condition 2f + 1 that it does not.
"""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport INFINITY
from libc.stdint cimport uint8_t, uint64_t
from libcpp.algorithm cimport partial_sort
from libcpp.utility cimport pair
from libcpp.vector cimport vector

cdef extern from *:
    int lowest_bit "__builtin_ctzll"(uint64_t) noexcept nogil

cdef struct Rule:
    vector[int] conditions
    vector[int] rows  # that it matches, in order
    double size

cdef struct Matches:  # of one state
    double regret  # summed
    int count
    int best  # how many have the least regret

cdef struct Merit:
    double gain
    double promise  # its gain, if further conditions took away all the matches that do harm


@cython.final
cdef class RuleSearch:
    """Finds rules over some rows. Each row lists the features that hold on it, so those should be the rarer side."""

    cdef const uint64_t[:, ::1] columns  # by feature: a bit for each row
    cdef const int[::1] states  # by row, in order
    cdef const double[::1] regrets  # by row
    cdef vector[size_t] feature_starts  # by row
    cdef vector[int] features
    cdef const double[::1] weights, fallbacks  # by state
    cdef double caution
    cdef vector[Matches] matches  # by feature, in the present state
    cdef vector[Merit] merits  # by condition, if it were added to the present rule
    cdef vector[uint64_t] prints  # by feature: a hash of the present rule's rows that it holds on
    cdef uint64_t whole_print
    cdef readonly double work  # features of rows looked at so far

    def __init__(self, const uint64_t[:, ::1] columns, const int[::1] states, const double[::1] regrets):
        cdef vector[vector[int]] by_row = vector[vector[int]](states.shape[0])
        cdef Py_ssize_t feature, word
        cdef uint64_t bits
        cdef size_t row
        self.columns, self.states, self.regrets = columns, states, regrets
        for feature in range(columns.shape[0]):
            for word in range(columns.shape[1]):
                bits = columns[feature, word]
                while bits:
                    by_row.at(64 * word + lowest_bit(bits)).push_back(feature)
                    bits &= bits - 1
        self.feature_starts.push_back(0)
        for row in range(by_row.size()):
            self.features.insert(self.features.end(), by_row[row].begin(), by_row[row].end())
            self.feature_starts.push_back(self.features.size())
        self.matches.resize(columns.shape[0])

    cdef Rule narrowed(self, Rule* rule, int condition, double size) noexcept:
        cdef Rule longer
        cdef int row
        longer.conditions, longer.size = rule.conditions, rule.size + size
        longer.conditions.push_back(condition)
        for row in rule.rows:
            if (self.columns[condition >> 1, row >> 6] >> (row & 63) & 1) != <uint64_t>(condition & 1):
                longer.rows.push_back(row)
        return longer

    cdef inline Merit merit(self, Matches found, double fallback, double weight, double promise) noexcept:
        if not found.count:
            return Merit(0, 0)
        cdef double gain = weight * (fallback - self.caution * found.regret / found.count)
        return Merit(gain, promise if found.best else max(gain, 0))

    cdef Merit tally(self, Rule* rule) noexcept:
        """The rule's own merit. It also sets `merits` and `prints`."""
        cdef size_t first = 0, last, at, i, count = self.matches.size()
        cdef int row, feature, state
        cdef double least, regret, weight, fallback, promise
        cdef uint64_t mark
        cdef bint is_best
        cdef Matches whole, part
        cdef Merit own, total = Merit(0, 0), change
        cdef vector[int] touched
        self.merits.assign(2 * count, total)
        self.prints.assign(count, 0)
        self.whole_print = 0
        while first < rule.rows.size():
            state, last, least = self.states[rule.rows[first]], first, INFINITY
            while last < rule.rows.size() and self.states[rule.rows[last]] == state:
                least, last = min(least, self.regrets[rule.rows[last]]), last + 1
            whole, weight, fallback = Matches(0, 0, 0), self.weights[state], self.fallbacks[state]
            promise = weight * max(fallback - self.caution * least, 0)
            touched.clear()
            for at in range(first, last):
                row = rule.rows[at]
                regret, mark = self.regrets[row], <uint64_t>(row + 1) * 0x9E3779B97F4A7C15ULL
                mark = (mark ^ mark >> 31) * 0xBF58476D1CE4E5B9ULL
                is_best = regret == least
                whole = Matches(whole.regret + regret, whole.count + 1, whole.best + is_best)
                self.whole_print += mark
                self.work += self.feature_starts[row + 1] - self.feature_starts[row] + 1
                for i in range(self.feature_starts[row], self.feature_starts[row + 1]):
                    feature = self.features[i]
                    part = self.matches[feature]
                    if not part.count:
                        touched.push_back(feature)
                    self.matches[feature] = Matches(part.regret + regret, part.count + 1, part.best + is_best)
                    self.prints[feature] += mark
            own = self.merit(whole, fallback, weight, promise)
            total = Merit(total.gain + own.gain, total.promise + own.promise)
            # A negation differs from the rule itself only where the feature holds, so only that difference is summed.
            for feature in touched:
                part, self.matches[feature] = self.matches[feature], Matches(0, 0, 0)
                change = own if part.count == whole.count else self.merit(part, fallback, weight, promise)
                self.merits[2 * feature].gain += change.gain
                self.merits[2 * feature].promise += change.promise
                part = Matches(whole.regret - part.regret, whole.count - part.count, whole.best - part.best)
                change = self.merit(part, fallback, weight, promise)
                self.merits[2 * feature + 1].gain += change.gain - own.gain
                self.merits[2 * feature + 1].promise += change.promise - own.promise
            first = last
        for i in range(count):
            self.merits[2 * i + 1].gain += total.gain
            self.merits[2 * i + 1].promise += total.promise
        self.work += 4 * count
        return total

    def best(self, const double[::1] weights, const double[::1] fallbacks, const double[::1] sizes,
             const uint8_t[::1] allowed, double caution, double price, double to_beat, size_t width, size_t depth,
             beginnings=((),)):
        """The best gain less `price` a unit of size, and that rule's conditions; or None if it is below `to_beat`.

        The search adds up to `depth` allowed conditions to one of the `beginnings`. `sizes` is by condition.
        """
        cdef vector[Rule] beam, following
        cdef vector[pair[double, size_t]] ranked[2]  # by gain, and by promise for the harm that is left
        cdef vector[uint64_t] prints, seen
        cdef vector[int] winner
        cdef size_t count = sizes.shape[0], place, which, at, taken, level, i
        cdef int row, condition
        cdef double value, hope, cost
        cdef bint found = False, known
        cdef Merit merit
        cdef Rule everything, rule
        self.weights, self.fallbacks, self.caution = weights, fallbacks, caution
        everything.size = 0
        for row in range(self.states.shape[0]):
            if weights[self.states[row]]:
                everything.rows.push_back(row)
        for conditions in beginnings:
            rule = everything
            for condition in conditions:
                rule = self.narrowed(&rule, condition, sizes[condition])
            beam.push_back(rule)
        for level in range(depth):
            prints.resize(beam.size() * count)
            for which in range(2):
                ranked[which].clear()
            for place in range(beam.size()):
                value = self.tally(&beam[place]).gain - price * beam[place].size
                if value > to_beat:
                    to_beat, winner, found = value, beam[place].conditions, True
                seen.push_back(self.whole_print)
                for condition in range(<int>count):
                    at, merit = place * count + condition, self.merits[condition]
                    prints[at] = self.prints[condition >> 1]
                    if condition & 1:
                        prints[at] = self.whole_print - prints[at]
                    if not allowed[condition] or not prints[at] or prints[at] == self.whole_print:
                        continue
                    cost = price * (beam[place].size + sizes[condition])
                    value, hope = merit.gain - cost, merit.promise - cost - price
                    if value > to_beat + 1e-13:
                        to_beat, winner, found = value, beam[place].conditions, True
                        winner.push_back(condition)
                    if hope > to_beat and level + 1 < depth:
                        ranked[0].push_back(pair[double, size_t](-value, at))
                        hope = merit.promise * merit.promise / (2 * merit.promise - merit.gain + 1e-300) - cost
                        ranked[1].push_back(pair[double, size_t](-hope, at))
            following.clear()
            for which in range(2):
                taken = min(ranked[which].size(), 40 * width)
                partial_sort(ranked[which].begin(), ranked[which].begin() + taken, ranked[which].end())
                for i in range(taken):
                    at, known = ranked[which][i].second, False
                    for place in range(seen.size()):
                        known |= seen[place] == prints[at]
                    if not known and following.size() < (which + 1) * width:
                        seen.push_back(prints[at])
                        following.push_back(self.narrowed(&beam[at // count], at % count, sizes[at % count]))
            beam.swap(following)
            PyErr_CheckSignals()
        return (to_beat, tuple(sorted(winner))) if found else None
