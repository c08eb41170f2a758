"""Q values from the transitions that were seen."""

from libcpp.algorithm cimport nth_element
from libcpp.vector cimport vector

from rrl.native.examples cimport TERMINAL, Examples, DecisionRecord, as_array
from rrl.native.facts cimport Observation, group_count, group_relation, relations
from rrl.native.keymap cimport KeyMap, Record, Word, destroy, intern, mix

from rrl.native.bellman import action_values

cdef struct Transition:
    double reward
    int state  # where it led, or -1 if the episode ended
    int pair


cdef Word fingerprint(Observation seen) noexcept nogil:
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
        for decision in range(examples.records.size()):
            numbers.push_back(number(&self.states, fingerprint(examples.observation(decision)), 0))
        return as_array("i", numbers.data(), numbers.size())

    def of_pairs(self, Examples examples not None, const int[::1] rows):
        cdef const int[::1] states = self.of_states(examples)
        cdef vector[int] numbers
        cdef Py_ssize_t i
        for i in range(rows.shape[0]):
            numbers.push_back(number(&self.pairs, states[examples.owners.at(rows[i])], examples.actions[rows[i]]))
        return as_array("i", numbers.data(), numbers.size())

    def of_rows(self, Examples examples not None, const int[::1] rows):
        """Rows are equal only if no test could tell them apart, so here the order of facts and legal actions counts."""
        cdef vector[int] numbers
        cdef Observation seen
        cdef Word state = 0
        cdef size_t at
        cdef Py_ssize_t i
        for i in range(rows.shape[0]):
            if not i or examples.owners.at(rows[i]) != examples.owners.at(rows[i - 1]):
                seen = examples.observation(examples.owners.at(rows[i]))
                state = seen.size
                for at in range(seen.size):
                    state = mix(mix(state, seen.cells[at]), 0)
                for at in range(seen.action_count):
                    state = mix(mix(state, seen.actions[at]), 0)
            numbers.push_back(number(&self.pairs, state, examples.actions[rows[i]]))
        return as_array("i", numbers.data(), numbers.size())


def usual_reward(Examples examples not None):
    """The median reward of the steps that did not end an episode: the cost of a step, if there is one."""
    cdef vector[double] rewards
    cdef DecisionRecord record
    for record in examples.records:
        if record.chosen >= 0 and record.successor != TERMINAL:
            rewards.push_back(record.reward)
    if rewards.empty():
        return 0.0
    cdef size_t middle = (rewards.size() - 1) // 2
    nth_element(rewards.begin(), rewards.begin() + middle, rewards.end())
    return rewards[middle]


def back_up(Examples examples not None, double discount, const double[::1] priors=None):
    """Set each decision's qvalue, averaging over the successors that its pair was seen to have.

    A state where no action was ever tried is worth its decision's prior. Without priors, another state that the same
    pair led to stands in for it. Failing that, it pays the usual reward for ever: if it were worth 0, then with step
    costs an episode that was cut off would look as good as one that reached the goal. With no discount, "for ever" is
    as long as the longest episode.
    """
    cdef Identities identities = Identities()
    cdef const int[::1] states = identities.of_states(examples)
    cdef vector[int] pair_of = vector[int](examples.records.size(), -1)
    cdef vector[int] state_of_pair
    cdef vector[char] tried = vector[char](identities.states.count)
    cdef size_t i
    cdef DecisionRecord* record
    for i in range(examples.records.size()):
        if examples.records[i].chosen >= 0:
            pair_of[i] = number(&identities.pairs, states[i], examples.actions[examples.records[i].chosen])
            state_of_pair.resize(identities.pairs.count, states[i])
            tried[states[i]] = True

    cdef int unknown = tried.size()  # the number of the state that stands for all those never tried
    cdef vector[Transition] transitions
    cdef vector[int] led_to = vector[int](state_of_pair.size(), unknown)  # by pair: the latest state that was tried
    cdef Transition transition
    cdef int longest = 1
    for i in range(examples.records.size()):
        record = &examples.records[i]
        if record.chosen < 0:
            continue
        transition, longest = Transition(record.reward, -1, pair_of[i]), max(longest, record.step + 1)
        if record.successor >= 0 and tried[states[record.successor]]:
            transition.state = led_to[transition.pair] = states[record.successor]
        elif record.successor >= 0 and priors is not None:
            transition.reward += discount * priors[record.successor]
        elif record.successor != TERMINAL:
            transition.state = led_to[transition.pair]
        transitions.push_back(transition)
    for i in range(transitions.size()):
        if transitions[i].state == unknown:
            transitions[i].state = led_to[transitions[i].pair]
    if discount < 1:
        transitions.push_back(Transition(usual_reward(examples), unknown, state_of_pair.size()))
    else:
        transitions.push_back(Transition(usual_reward(examples) * longest, -1, state_of_pair.size()))
    state_of_pair.push_back(unknown)

    cdef const double[::1] q = solved(state_of_pair, transitions, discount)
    for i in range(examples.records.size()):
        if pair_of[i] >= 0:
            examples.records[i].qvalue = q[pair_of[i]]


cdef object solved(vector[int]& state_of_pair, vector[Transition]& transitions, double discount):
    cdef vector[int] pairs, successors
    cdef vector[double] rewards
    cdef Transition transition
    for transition in transitions:
        pairs.push_back(transition.pair)
        rewards.push_back(transition.reward)
        successors.push_back(transition.state)
    return action_values(
        as_array("i", state_of_pair.data(), state_of_pair.size()),
        as_array("i", pairs.data(), pairs.size()),
        as_array("d", rewards.data(), rewards.size()),
        as_array("i", successors.data(), successors.size()),
        discount,
    )
