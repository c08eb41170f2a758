"""Examples as plain data for another process, whose terms have other addresses."""

from libc.string cimport memcpy
from libcpp.vector cimport vector

from rrl.native.examples cimport TERMINAL, UNSEEN, Examples, DecisionRecord, ActionRecord
from rrl.native.facts cimport MOST_ACTIONS, MOST_FACTS, group_count, group_relation, relation_number, relations
from rrl.native.keymap cimport KeyMap, Record, Word, destroy, intern
from rrl.native.terms cimport NOTHING, Term, from_python, is_record, is_slot, to_python

from rrl.native.terms import Empty

ctypedef fused Item:
    size_t
    int
    DecisionRecord
    ActionRecord


cdef bytes dump(vector[Item]& items):
    return (<char*>items.data())[:items.size() * sizeof(Item)]


cdef int load(vector[Item]& items, bytes data) except -1:
    require(data is not None)
    items.resize(len(data) // sizeof(Item))
    if items.size():
        memcpy(items.data(), <char*>data, items.size() * sizeof(Item))
    return 0


cdef class Numbering:
    """Numbers from 1 for words, in the order they are met."""

    cdef KeyMap numbers
    cdef vector[Word] words

    def __dealloc__(self):
        destroy(&self.numbers)

    cdef inline Word number(self, Word word) except 0:
        cdef Record* record = intern(&self.numbers, &word, 1)
        if not record.first:
            self.words.push_back(word)
            record.first = self.words.size()
        return record.first

    cdef inline int record(self, Term term, vector[size_t]* words) except -1:
        cdef Word numbered = self.number(term) if is_record(term) else term
        if words:
            words.push_back(numbered)
        return 0


cdef tuple number_terms(Examples examples, vector[size_t]* words):
    """The distinct terms and relations. `words`, unless it is NULL, gets the examples with their numbers in them."""
    cdef Numbering terms = Numbering(), kinds = Numbering()
    cdef size_t at = 0, end
    cdef Word word, numbered
    while at < examples.cells.size():
        word = examples.cells[at]
        numbered = kinds.number(group_relation(word)) << 32 | group_count(word)
        if words:
            words.push_back(numbered)
        at += 1
        end = at + group_count(word) * relations[group_relation(word)].arity
        while at < end:
            terms.record(examples.cells[at], words)
            at += 1
    for word in examples.actions:
        terms.record(word, words)
    return (
        [to_python(word) for word in terms.words],
        [(to_python(relations[word].name), relations[word].arity) for word in kinds.words],
    )


def distinct_terms(Examples examples not None):
    """The actions and the facts' arguments, numbers aside, and the facts' names with their arities."""
    return number_terms(examples, NULL)


def pack(Examples examples):
    cdef vector[size_t] words
    words.reserve(examples.cells.size() + examples.actions.size())
    terms, kinds = number_terms(examples, &words)
    return (
        terms,
        kinds,
        dump[size_t](words),
        dump[size_t](examples.cell_starts),
        dump[int](examples.row_starts),
        dump[int](examples.owners),
        dump[DecisionRecord](examples.records),
        dump[ActionRecord](examples.action_records),
        examples.episodes,
    )


cdef inline int require(bint condition) except -1:
    if not condition:
        raise ValueError("the packed examples do not fit together")
    return 0


cdef Term unpacked_term(Word word, vector[Term]& terms) except? 0:
    require(not is_slot(word))
    if is_record(word):
        require(word <= terms.size())
        return terms[word - 1]
    return word


cdef int check_decisions(Examples examples) except -1:
    """Every index that the engine follows without looking must be in range."""
    cdef size_t count = examples.records.size(), decision
    cdef int first, end, row
    cdef DecisionRecord record
    require(examples.cell_starts.size() == examples.row_starts.size() == count + 1)
    require(examples.cell_starts[0] == 0 and examples.row_starts[0] == 0 and examples.episodes >= 0)
    require(<size_t>examples.row_starts[count] == examples.owners.size() >= examples.action_records.size())
    for decision in range(count):
        first, end = examples.row_starts[decision], examples.row_starts[decision + 1]
        record = examples.records[decision]
        require(examples.cell_starts[decision] <= examples.cell_starts[decision + 1])
        require(first <= end <= examples.row_starts[count] and end - first <= MOST_ACTIONS)
        require(not <size_t>first < examples.action_records.size() < <size_t>end)
        require(record.chosen == -1 or first <= record.chosen < end)
        require(record.successor in (TERMINAL, UNSEEN) or 0 <= record.successor < <long>count)
        for row in range(first, end):
            require(<size_t>examples.owners[row] == decision)
    return 0


def unpack(values, names, bytes data not None, cell_starts, row_starts, owners, records, action_records, episodes):
    """The examples that `pack` described. The data may come from a stranger's checkpoint, so no size is trusted."""
    cdef Examples examples = Examples(episodes)
    cdef vector[Term] terms = [from_python(value) for value in values]
    cdef vector[Word] kinds
    cdef const Word* words = <Word*><char*>data
    cdef size_t size = len(data) // sizeof(Word), at = 0, end, state_end, arity
    cdef Word relation
    for name, given_arity in names:
        require(0 <= given_arity <= size if isinstance(name, str) else type(name) is Empty and given_arity == 0)
        kinds.push_back(relation_number(from_python(name), given_arity))
    load[size_t](examples.cell_starts, cell_starts)
    load[int](examples.row_starts, row_starts)
    load[int](examples.owners, owners)
    load[DecisionRecord](examples.records, records)
    load[ActionRecord](examples.action_records, action_records)
    check_decisions(examples)
    require(examples.owners.size() <= size and examples.cell_starts.back() == size - examples.owners.size())
    examples.cells.resize(examples.cell_starts.back())
    for state_end in examples.cell_starts:
        while at < state_end:
            require(1 <= group_relation(words[at]) <= kinds.size() and 1 <= group_count(words[at]) <= MOST_FACTS)
            relation = kinds[group_relation(words[at]) - 1]
            examples.cells[at] = relation << 32 | group_count(words[at])
            arity = relations[relation].arity
            end = at + 1 + group_count(words[at]) * arity
            require(end <= state_end)
            for at in range(at + 1, end):
                require(words[at] != NOTHING)
                examples.cells[at] = unpacked_term(words[at], terms)
            at = end
    for at in range(examples.cells.size(), size):
        examples.actions.push_back(unpacked_term(words[at], terms))
    return examples
