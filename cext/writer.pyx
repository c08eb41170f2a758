"""Examples as text in the models format, one model a line."""

from cpython.conversion cimport PyOS_double_to_string
from cpython.mem cimport PyMem_Free
from libc.math cimport fabs, isnan
from libcpp.string cimport string

from rrl.native.examples cimport Examples, DecisionRecord
from rrl.native.facts cimport Relation, Observation, group_count, group_relation, relations
from rrl.native.keymap cimport Word
from rrl.native.terms cimport integer_term, write_term


cdef int write_number(string& out, const char* before, double value, int digits) except -1:
    out.append(before)
    if fabs(value) < 1e12 and value == <long long>value:
        return write_term(out, integer_term(<long long>value))
    if fabs(value) >= 1e5:
        digits = 16  # all of them: what matters may be a small difference between large values
    # Prolog's syntax needs a fraction before an exponent. printf would follow the locale's decimal comma.
    cdef char* text = PyOS_double_to_string(value, c"g" if 1e-4 <= fabs(value) < 1e5 else c"e", digits, 0, NULL)
    out.append(text)
    PyMem_Free(text)
    return 0


cdef int write_facts(string& out, Observation seen) except -1:
    cdef const Word* at = seen.cells
    cdef Relation relation
    cdef size_t count, i, _fact
    while at < seen.cells + seen.size:
        relation, count = relations[group_relation(at[0])], group_count(at[0])
        at += 1
        for _fact in range(count):
            write_term(out, relation.name)
            for i in range(relation.arity):
                out.push_back(c"," if i else c"(")
                write_term(out, at[i])
            out.append(<char*>"). " if relation.arity else <char*>". ")
            at += relation.arity
    return 0


cdef int write_choices(string& out, Examples examples, size_t decision) except -1:
    cdef size_t first = examples.row_starts[decision], end = examples.row_starts[decision + 1], row
    cdef bint even = True
    cdef string digits  # of the last probability, which often repeats
    for row in range(first, end):
        out.append(<char*>"," if row > first else <char*>"legal([")
        write_term(out, examples.actions[row])
        if row < examples.action_records.size():
            even &= examples.action_records[row].probability == examples.action_records[first].probability
    if not even:
        for row in range(first, end):
            if row == first or examples.action_records[row].probability != examples.action_records[row - 1].probability:
                digits.clear()
                write_number(digits, "", examples.action_records[row].probability, 6)
            out.append(<char*>"," if row > first else <char*>"]). rrl_probabilities([")
            out.append(digits)
    out.append(<char*>"]). ")
    return 0


def write_models(Examples examples not None, size_t start, size_t stop, size_t label):
    """The text of these decisions, labelled from `label` on, and the next label. Mere observations are left out."""
    cdef string out
    cdef size_t decision
    cdef DecisionRecord record
    for decision in range(start, min(stop, examples.records.size())):
        record = examples.records[decision]
        if record.chosen < 0:
            continue
        write_number(out, "begin(model(", label, 0)
        write_number(out, ")). qvalue(", record.qvalue, 10)
        out.append(<char*>"). action(")
        write_term(out, examples.actions[record.chosen])
        out.append(<char*>"). ")
        write_facts(out, examples.observation(decision))
        write_choices(out, examples, decision)
        write_number(out, "rrl_step(", record.episode + 1, 0)
        write_number(out, ",", record.step + 1, 0)
        if record.reward:
            write_number(out, "). rrl_reward(", record.reward, 10)
        if not isnan(record.credit):
            write_number(out, "). rrl_credit(", record.credit, 6)
        write_number(out, "). end(model(", label, 0)
        out.append(<char*>")).\n")
        label += 1
    return <bytes>out, label
