from libcpp.vector cimport vector

from rrl.native.facts cimport Situation
from rrl.native.joins cimport Oracle
from rrl.native.keymap cimport Word
from rrl.native.swipl cimport Handle
from rrl.native.terms cimport Term


cdef class PrologOracle(Oracle):
    cdef Term module
    cdef object complain  # raises the error that a term from Prolog describes
    cdef void* predicate
    cdef public bint recalls  # examples hold a part of the database, which Prolog must put in place for each
    cdef Handle frame  # open while the state's terms below are in use
    cdef Handle facts
    cdef Handle legal
    cdef Handle lent_facts  # during a decision, Prolog's own lists
    cdef Handle lent_legal

    cdef int describe(self, Situation* seen) except -1 nogil
    cdef int read_answers(self, int procedure, Handle result, vector[Word]* answers, bint final) except -1
