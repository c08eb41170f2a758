# The results of some candidate tests on the rows of one node. Its descendants read them instead of asking again.

from libc.stdint cimport uint16_t, uint64_t
from libcpp.vector cimport vector

cdef struct Scale:  # how one column of numbers was put in bins; bin 0 is for rows that have no number
    int number  # the numeric candidate
    bint at_least  # it serves thresholds "at least" (it holds each row's greatest number) ...
    bint at_most  # ... and "at most" (its least)
    size_t first  # its first bin among those of all the scales
    size_t bins  # how many it has


cdef class TestResults:
    cdef size_t rows  # how many the node has
    cdef size_t level  # which of the splitter's maps gives a row's place here
    cdef size_t flag_count  # yes-or-no candidates
    cdef size_t number_count  # candidates that need a threshold
    cdef size_t words  # of flags a row
    cdef vector[uint64_t] flags  # by row, then word: one bit for each yes-or-no candidate
    cdef vector[double] greatest  # by number, then row; until they are binned
    cdef vector[vector[double]] least  # by number; empty while it is the same as the greatest
    cdef dict large  # by number: its (place, big integer or rational) pairs; until they are ranked
    cdef dict ranked  # by such a number: all its values in order. Its columns hold ranks among them
    cdef vector[Scale] scales  # one or two for each number
    cdef vector[uint16_t] bins  # by row, then scale
    cdef vector[double] lows  # the least and greatest value in each bin
    cdef vector[double] highs  # see `lows`

    cdef int store_ranges(self, size_t place, const double* ranges) except -1 nogil
    cdef inline int store_range(self, size_t place, size_t number, double low, double high) except -1 nogil
    cdef int bin_numbers(self) except -1 nogil
    cdef int bin_column(self, const double* values, size_t column) except -1 nogil
