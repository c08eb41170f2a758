# How good a split is, from the sums of its rows' statistics. Each objective names one of these measures.

from libc.math cimport fabs, log

cpdef enum Measure:
    SQUARES  # statistics (H, G): a node is worth G * G / (H + damping); with H = 1 a row, this is variance reduction
    IMITATION  # statistics (student's mass, teacher's mass): cross-entropy
    ENTROPY  # statistics: a count for each class
    GAIN_RATIO  # the same, with the gain divided by the entropy of the split itself

cdef struct Criterion:
    int measure  # a `Measure`
    int width  # statistics a row
    double damping  # added to a node's mass in SQUARES, which shrinks the worth of small nodes
    double least_mass  # that a child must have: its first statistic, or for classes all of them


cdef inline double mass(const Criterion* criterion, const double* sums) noexcept nogil:
    cdef double total = sums[0]
    cdef int i
    if criterion.measure >= Measure.ENTROPY:
        for i in range(1, criterion.width):
            total += sums[i]
    return total


cdef inline double worth(const Criterion* criterion, const double* sums) noexcept nogil:
    if criterion.measure == Measure.SQUARES:
        return sums[1] * sums[1] / (sums[0] + criterion.damping)
    if criterion.measure == Measure.IMITATION:
        return (sums[1] + 1) * log((sums[1] + 1) / (sums[0] + 1)) - sums[1] + sums[0]
    cdef double total = mass(criterion, sums), result = 0
    cdef int i
    for i in range(criterion.width):
        if sums[i] > 0:
            result += sums[i] * log(sums[i] / total)
    return result


cdef inline double gain(const Criterion* criterion, const double* yes, const double* total, double* no) noexcept nogil:
    """What splitting `yes` from `total` gains, or 0 if that is not allowed. `no` is scratch space."""
    cdef int i
    for i in range(criterion.width):
        no[i] = total[i] - yes[i]
    cdef double left = mass(criterion, yes), right = mass(criterion, no)
    if min(left, right) < criterion.least_mass or min(left, right) <= 0:
        return 0
    cdef double first, second
    if criterion.measure == Measure.SQUARES and criterion.damping == 0:
        # The same gain from the two means, where an offset that they share cannot swamp their difference.
        first, second = yes[1] / left, no[1] / right
        if fabs(first - second) <= 1e-12 * (fabs(first) + fabs(second)):
            return 0
        return left * right / (left + right) * (first - second) * (first - second)
    cdef double after = worth(criterion, yes) + worth(criterion, no), before = worth(criterion, total)
    if after - before <= 1e-13 * (fabs(after) + fabs(before)):  # no more than rounding
        return 0
    if criterion.measure == Measure.GAIN_RATIO:
        return (after - before) / -(left * log(left / (left + right)) + right * log(right / (left + right)))
    return after - before
