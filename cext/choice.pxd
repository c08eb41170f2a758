# Exploration: from the actions' values to their probabilities, and a draw from those.

from libc.math cimport INFINITY, exp, log
from libc.stdint cimport uint64_t

cpdef enum Strategy:
    EPSILON  # greedy, but uniform with this probability
    BOLTZMANN  # weights exp(value / amount)
    POWER  # weights amount ** -value, with the values scaled to 0..1


cdef inline double uniform(uint64_t* state) noexcept nogil:
    # SplitMix64
    state[0] += <uint64_t>0x9E3779B97F4A7C15ULL
    cdef uint64_t bits = (state[0] ^ (state[0] >> 30)) * <uint64_t>0xBF58476D1CE4E5B9ULL
    bits = (bits ^ (bits >> 27)) * <uint64_t>0x94D049BB133111EBULL
    return ((bits ^ (bits >> 31)) >> 11) / 9007199254740992.0


cdef inline void weigh(
    int strategy, double amount, const double* values, double* probabilities, size_t count
) noexcept nogil:
    """Fill `probabilities` from the actions' `values`. Actions that tie for the best share its probability."""
    cdef double best = -INFINITY, worst = INFINITY, total = 0, sharpness = 0
    cdef size_t i
    for i in range(count):
        best, worst = max(best, values[i]), min(worst, values[i])
    if strategy != Strategy.EPSILON and best > worst:
        sharpness = 1 / amount if strategy == Strategy.BOLTZMANN else -log(amount) / (best - worst)
    for i in range(count):
        if values[i] == best:
            probabilities[i] = 1
        else:
            probabilities[i] = 0 if strategy == Strategy.EPSILON else exp(sharpness * (values[i] - best))
        total += probabilities[i]
    for i in range(count):
        probabilities[i] /= total
        if strategy == Strategy.EPSILON:
            probabilities[i] = (1 - amount) * probabilities[i] + amount / count


cdef inline size_t draw(uint64_t* state, const double* probabilities, size_t count) noexcept nogil:
    cdef double left = uniform(state)
    cdef size_t i, last = 0
    for i in range(count):
        if probabilities[i] > 0:
            last = i
            left -= probabilities[i]
            if left < 0:
                break
    return last
