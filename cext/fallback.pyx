"""Asks Prolog the tests that cannot leave it."""

from rrl.native.facts cimport Relation, group_count, group_relation, relations
from rrl.native.swipl cimport QUIETLY, get_term, must, pl, put_compound, put_list, put_term
from rrl.native.terms cimport NOTHING, from_python, to_python

from rrl.native.terms import UnsupportedData

cdef enum:  # the arguments of ask/8
    ASKER
    PROCEDURE
    INPUTS
    ACTION
    LEGAL
    FACTS
    IS_LIVE  # 1 during a decision, when the database is already the example's
    RESULT
    ARITY


cdef class PrologCaller(Fallback):
    """A fallback that hands the goal and the example to `ask/8` of tests.pl, through the C interface."""

    def __init__(self, asker, complain):
        self.asker, self.complain = from_python(asker), complain
        self.predicate = pl.predicate("ask", ARITY, "rrl_tests")

    cdef void forget(self) noexcept nogil:
        if self.frame:
            if self.recalls:
                pl.call_predicate(NULL, QUIETLY, pl.predicate("resume", 0, "rrl_database"), 0)
            pl.discard_foreign_frame(self.frame)
            self.frame = 0

    cdef int describe(self, Observation* seen) except -1 nogil:
        """Build the state's facts and legal actions as Prolog lists."""
        cdef vector[Word*] groups
        cdef const Word* at = seen.cells
        cdef Relation relation
        cdef size_t i
        self.frame = pl.open_foreign_frame()
        self.facts, self.legal = pl.new_term_ref(), pl.new_term_ref()
        cdef Handle fact = pl.new_term_ref()
        while at < seen.cells + seen.size:
            groups.push_back(<Word*>at)
            at += 1 + group_count(at[0]) * relations[group_relation(at[0])].arity
        pl.put_nil(self.facts)
        while not groups.empty():
            at = groups.back()
            groups.pop_back()
            relation = relations[group_relation(at[0])]
            for i in reversed(range(group_count(at[0]))):
                if relation.arity:
                    put_compound(fact, relation.name, at + 1 + i * relation.arity, relation.arity)
                else:
                    put_term(fact, relation.name)
                must(pl.cons_list(self.facts, fact, self.facts))
        return put_list(self.legal, seen.actions, seen.action_count if seen.actions[0] != NOTHING else 0)

    cdef int ask(self, int procedure, const Term* inputs, int count, Observation* seen, Term action,
                 vector[Word]* answers, bint final) except -1 nogil:
        if not self.lent_facts and not self.frame:
            self.describe(seen)
        cdef Handle frame = pl.open_foreign_frame(), arguments = pl.new_term_refs(ARITY)
        try:
            put_term(arguments + ASKER, self.asker)
            pl.put_int64(arguments + PROCEDURE, procedure)
            put_list(arguments + INPUTS, inputs, count)
            put_list(arguments + ACTION, &action, action != NOTHING)
            pl.put_term(arguments + LEGAL, self.lent_legal or self.legal)
            pl.put_term(arguments + FACTS, self.lent_facts or self.facts)
            pl.put_int64(arguments + IS_LIVE, self.lent_facts != 0)
            must(pl.call_predicate(NULL, QUIETLY, self.predicate, arguments))
            if pl.get_nil(arguments + RESULT):
                return 0
            with gil:
                return self.read_answers(procedure, arguments + RESULT, answers, final)
        finally:
            pl.discard_foreign_frame(frame)

    cdef int read_answers(self, int procedure, Handle result, vector[Word]* answers, bint final) except -1:
        cdef Handle row = pl.new_term_ref(), item = pl.new_term_ref()
        cdef int found = 0
        cdef Term term
        try:
            while pl.get_list(result, row, result):
                found += 1
                while pl.get_list(row, item, row):
                    term = get_term(item, NULL, 0)
                    answers.push_back(term)
        except UnsupportedData as refusal:  # such as for a dict, which the caller may well be able to use in Prolog
            if final:
                self.refuse_answer(procedure, refusal)
            return -2
        if pl.get_nil(result):
            return found
        if final:
            self.complain(to_python(get_term(result, NULL, 0)))
        return -2
