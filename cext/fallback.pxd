# Calls from the machine into Prolog. A handle is a reference to a term on Prolog's stacks.

from libcpp.vector cimport vector

from rrl.native.facts cimport Observation
from rrl.native.joins cimport Fallback
from rrl.native.keymap cimport Word
from rrl.native.swipl cimport Handle
from rrl.native.terms cimport Term


cdef class PrologCaller(Fallback):
    cdef Term asker  # the problem's module, and a number that tells its compilers apart
    cdef object complain  # raises the error that a term from Prolog describes
    cdef void* predicate  # ask/8
    cdef public bint recalls  # examples hold a part of the database, which Prolog must put in place for each
    cdef Handle frame  # open while the state's terms below are in use
    cdef Handle facts  # the loaded state's, as a Prolog list
    cdef Handle legal  # and its legal actions
    cdef Handle lent_facts  # during a decision, Prolog's own lists
    cdef Handle lent_legal  # see `lent_facts`

    cdef int describe(self, Observation* seen) except -1 nogil
    cdef int read_answers(self, int procedure, Handle result, vector[Word]* answers, bint final) except -1
