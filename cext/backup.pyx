"""Q values from the transitions that were seen."""

from libc.math cimport INFINITY, fabs
from libcpp.vector cimport vector

from rrl.native.examples cimport TERMINAL, Examples, Note, as_array
from rrl.native.facts cimport Situation, group_count, group_relation, relations
from rrl.native.keymap cimport KeyMap, Record, Word, destroy, intern, mix

cdef enum:
    MOST_SWEEPS = 20000

cdef struct Transition:
    double reward
    int state  # where it led, or -1 if it ended or led to an unknown state
    int pair


cdef Word fingerprint(Situation seen) noexcept nogil:
    """A sum over the facts, so that their order does not matter."""
    cdef const Word* at = seen.cells
    cdef Word total = 0, header, seed
    cdef size_t _fact, _argument
    while at < seen.cells + seen.size:
        header = at[0]
        at += 1
        for _fact in range(group_count(header)):
            seed = mix(1, group_relation(header))
            for _argument in range(relations[group_relation(header)].arity):
                seed = mix(mix(seed, at[0]), 0)
                at += 1
            total += mix(seed, 0)
    return total


cdef int number(KeyMap* numbers, Word first, Word second) except -1:
    cdef Word[2] key = [first, second]
    cdef Record* record = intern(numbers, key, 2)
    if not record.first:
        record.first = numbers.count
    return record.first - 1


cdef class Identities:
    """Numbers for distinct states and distinct state-action pairs, in the order they first appear."""

    cdef KeyMap states
    cdef KeyMap pairs

    def __dealloc__(self):
        destroy(&self.states)
        destroy(&self.pairs)

    def of_states(self, Examples examples not None):
        cdef vector[int] numbers
        cdef size_t decision
        for decision in range(examples.notes.size()):
            numbers.push_back(number(&self.states, fingerprint(examples.situation(decision)), 0))
        return as_array("i", numbers.data(), numbers.size())

    def of_pairs(self, Examples examples not None, const int[::1] rows):
        cdef const int[::1] states = self.of_states(examples)
        cdef vector[int] numbers
        cdef Py_ssize_t i
        for i in range(rows.shape[0]):
            numbers.push_back(number(&self.pairs, states[examples.owners.at(rows[i])], examples.actions[rows[i]]))
        return as_array("i", numbers.data(), numbers.size())


def back_up(Examples examples not None, double discount, const double[::1] priors=None):
    """Set each decision's qvalue by value iteration, averaging over the successors that its pair was seen to have.

    A state where no action was ever tried is worth its decision's prior. Without priors, such a successor counts
    only for a pair that has no other, and as 0.
    """
    cdef Identities identities = Identities()
    cdef const int[::1] states = identities.of_states(examples)
    cdef vector[int] pair_of = vector[int](examples.notes.size(), -1)
    cdef vector[int] state_of_pair
    cdef vector[char] tried = vector[char](identities.states.count)
    cdef size_t i
    cdef Note* note
    for i in range(examples.notes.size()):
        if examples.notes[i].chosen >= 0:
            pair_of[i] = number(&identities.pairs, states[i], examples.actions[examples.notes[i].chosen])
            state_of_pair.resize(identities.pairs.count, states[i])
            tried[states[i]] = True

    cdef vector[Transition] transitions, blind
    cdef vector[char] informed = vector[char](state_of_pair.size())
    cdef Transition transition
    for i in range(examples.notes.size()):
        note = &examples.notes[i]
        if note.chosen < 0:
            continue
        transition = Transition(note.reward, -1, pair_of[i])
        if note.successor >= 0 and tried[states[note.successor]]:
            transition.state = states[note.successor]
        elif note.successor >= 0 and priors is not None:
            transition.reward += discount * priors[note.successor]
        elif note.successor != TERMINAL:
            blind.push_back(transition)
            continue
        transitions.push_back(transition)
        informed[transition.pair] = True
    for transition in blind:
        if not informed[transition.pair]:
            transitions.push_back(transition)

    cdef vector[double] q = solve(transitions, state_of_pair, tried.size(), discount)
    for i in range(examples.notes.size()):
        if pair_of[i] >= 0:
            examples.notes[i].qvalue = q[pair_of[i]]


cdef vector[double] solve(vector[Transition]& transitions, vector[int]& state_of_pair, size_t states, double discount):
    cdef size_t pairs = state_of_pair.size(), i
    cdef vector[double] q = vector[double](pairs), rewards = vector[double](pairs), visits = vector[double](pairs)
    cdef vector[double] value = vector[double](states)
    cdef vector[int] first_pair = vector[int](states, -1), next_pair = vector[int](pairs)
    cdef vector[int] first_move = vector[int](pairs, -1), next_move = vector[int](transitions.size(), -1)
    cdef vector[int] first_entry = vector[int](states, -1), next_entry = vector[int](transitions.size(), -1)
    cdef vector[char] stale = vector[char](states, True)  # a successor's value has changed since its own was set
    cdef int pair, move, _sweep
    cdef double best, total
    cdef bint moved
    for i in range(pairs):
        next_pair[i], first_pair[state_of_pair[i]] = first_pair[state_of_pair[i]], i
    for i in range(transitions.size()):
        pair = transitions[i].pair
        rewards[pair] += transitions[i].reward
        visits[pair] += 1
        if transitions[i].state >= 0:
            next_move[i], first_move[pair] = first_move[pair], i
            next_entry[i], first_entry[transitions[i].state] = first_entry[transitions[i].state], i

    # States are numbered as they were met, so going backwards carries a reward down a whole episode in one sweep.
    for _sweep in range(MOST_SWEEPS):
        moved = False
        for i in reversed(range(states)):
            if not stale[i]:
                continue
            stale[i], pair, best = False, first_pair[i], -INFINITY
            while pair >= 0:
                move, total = first_move[pair], 0
                while move >= 0:
                    total += value[transitions[move].state]
                    move = next_move[move]
                q[pair] = (rewards[pair] + discount * total) / visits[pair]
                best = max(best, q[pair])
                pair = next_pair[pair]
            if first_pair[i] >= 0 and fabs(best - value[i]) > 1e-12 * fabs(best) + 1e-30:
                value[i], moved, move = best, True, first_entry[i]
                while move >= 0:
                    stale[state_of_pair[transitions[move].pair]] = True
                    move = next_entry[move]
        if not moved:
            break
    return q
