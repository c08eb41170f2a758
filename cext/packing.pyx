"""Examples as plain data for another process, whose terms have other addresses."""

from libc.string cimport memcpy
from libcpp.vector cimport vector

from rrl.native.examples cimport Examples, Note, Odds
from rrl.native.facts cimport group_count, group_relation, relation_number, relations
from rrl.native.keymap cimport KeyMap, Record, Word, destroy, intern
from rrl.native.terms cimport Term, from_python, is_record, to_python

ctypedef fused Item:
    size_t
    int
    Note
    Odds


cdef bytes dump(vector[Item]& items):
    return (<char*>items.data())[:items.size() * sizeof(Item)]


cdef int load(vector[Item]& items, bytes data) except -1:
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


def pack(Examples examples):
    cdef Numbering terms = Numbering(), kinds = Numbering()
    cdef vector[size_t] words
    cdef size_t at = 0, end
    cdef Word word
    words.reserve(examples.cells.size() + examples.actions.size())
    while at < examples.cells.size():
        word = examples.cells[at]
        words.push_back(kinds.number(group_relation(word)) << 32 | group_count(word))
        at += 1
        end = at + group_count(word) * relations[group_relation(word)].arity
        while at < end:
            word = examples.cells[at]
            words.push_back(terms.number(word) if is_record(word) else word)
            at += 1
    for word in examples.actions:
        words.push_back(terms.number(word) if is_record(word) else word)
    return (
        [to_python(word) for word in terms.words],
        [(to_python(relations[word].name), relations[word].arity) for word in kinds.words],
        dump[size_t](words),
        dump[size_t](examples.cell_starts),
        dump[int](examples.row_starts),
        dump[int](examples.owners),
        dump[Note](examples.notes),
        dump[Odds](examples.odds),
        examples.episodes,
    )


def unpack(values, names, bytes data, cell_starts, row_starts, owners, notes, odds, episodes):
    cdef Examples examples = Examples()
    cdef vector[Term] terms = [from_python(value) for value in values]
    cdef vector[Word] kinds = [relation_number(from_python(name), arity) for name, arity in names]
    cdef const Word* words = <Word*><char*>data
    cdef size_t at = 0, end
    cdef Word relation
    load[size_t](examples.cell_starts, cell_starts)
    load[int](examples.row_starts, row_starts)
    load[int](examples.owners, owners)
    load[Note](examples.notes, notes)
    load[Odds](examples.odds, odds)
    examples.episodes = episodes
    examples.cells.resize(examples.cell_starts.back())
    while at < examples.cells.size():
        relation = kinds[group_relation(words[at]) - 1]
        examples.cells[at] = relation << 32 | group_count(words[at])
        end = at + 1 + group_count(words[at]) * relations[relation].arity
        for at in range(at + 1, end):
            examples.cells[at] = terms[words[at] - 1] if is_record(words[at]) else words[at]
        at = end
    for at in range(examples.cells.size(), examples.cells.size() + examples.owners.size()):
        examples.actions.push_back(terms[words[at] - 1] if is_record(words[at]) else words[at])
    return examples
