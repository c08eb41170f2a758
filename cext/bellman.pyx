"""Solves Q(s,a) = mean of r + discount * max Q(s',a') over a set of transitions.

Sweeps of value iteration alternate with evaluations of the greedy policy, as in modified policy iteration. Sweeps alone
would need about 30 / (1 - discount) passes wherever states form a loop. Every tolerance is relative, and near the
precision of a double.
"""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport INFINITY, fabs
from libcpp.vector cimport vector

from rrl.native.examples cimport as_array

cdef enum:
    FIRST_EFFORT = 16  # sweeps

cdef double ROUNDING = 4e-15  # the share of a value that may be rounding error
cdef double PATIENT = 1 - 1e-9  # stands in for a discount of 1 while the policy is chosen
ENDLESS_STEPS = 1e6  # with a discount of 1, a loop that never ends is valued as so many steps

cdef struct Move:
    int state
    double chance


def action_values(const int[::1] states, const int[::1] pairs, const double[::1] rewards, const int[::1] successors,
                  double discount, const double[::1] weights=None):
    """The Q value of each pair, given the state of each.

    The other arrays list transitions, at least one for each pair. A negative successor ends the episode, and a state
    with no pair is worth 0. A pair's transitions are equally likely, unless they have `weights`.
    """
    cdef Solver solver = Solver(states, pairs, rewards, successors, weights)
    solver.optimise(PATIENT if discount == 1 else discount)
    if discount == 1:
        solver.discount = 1
        solver.evaluate(INFINITY)
    cdef vector[double] q = [solver.q(pair) for pair in range(states.shape[0])]
    return as_array("d", q.data(), q.size())


@cython.final
cdef class Solver:
    """The transitions as a Markov decision process, with a policy and its values."""

    cdef double discount
    cdef vector[vector[int]] choices  # by state: its pairs
    cdef vector[vector[int]] sources  # by state: those that can lead to it
    cdef vector[vector[Move]] moves  # by pair
    cdef vector[double] reward, ending  # by pair: the mean, and the chance that the episode ends
    cdef vector[double] value  # by state
    cdef vector[int] policy  # by state: a pair, or -1 if it has none
    cdef bint switched  # a sweep has changed the policy
    cdef vector[char] stale  # by state: a successor's value has changed since its own was set
    cdef vector[int] place  # by state: its index in the component that is being evaluated, or -1

    def __init__(self, const int[::1] states, const int[::1] pairs, const double[::1] rewards,
                 const int[::1] successors, const double[::1] weights):
        cdef size_t count = 0, size = states.shape[0], i
        cdef int pair, state
        cdef double weight
        cdef Move move
        cdef vector[double] visits = vector[double](size)
        cdef vector[Move] merged
        if not pairs.shape[0] == rewards.shape[0] == successors.shape[0]:
            raise ValueError("each transition needs a pair, a reward and a successor")
        self.moves.resize(size)
        self.reward.resize(size)
        self.ending.resize(size)
        for i in range(pairs.shape[0]):
            pair, weight = pairs[i], 1 if weights is None else weights[i]
            visits[pair] = visits.at(pair) + weight
            self.reward[pair] += (rewards[i] - self.reward[pair]) * weight / visits[pair]
            if successors[i] < 0:
                self.ending[pair] += weight
            else:
                self.moves[pair].push_back(Move(successors[i], weight))
                count = max(count, <size_t>successors[i] + 1)
        for i in range(size):
            count = max(count, <size_t>states[i] + 1)
        self.choices.resize(count)
        self.sources.resize(count)
        self.value.resize(count)
        self.policy.resize(count, -1)
        self.place.resize(count, -1)
        for pair in range(<int>size):
            state = states[pair]
            self.choices.at(state).push_back(pair)
            self.policy[state] = pair
            self.ending[pair] /= visits[pair]
            merged.clear()
            for move in self.moves[pair]:
                if self.place[move.state] < 0:
                    self.place[move.state] = merged.size()
                    merged.push_back(Move(move.state, 0))
                    self.sources[move.state].push_back(state)
                merged[self.place[move.state]].chance += move.chance
            for i in range(merged.size()):
                merged[i].chance /= visits[pair]
                self.place[merged[i].state] = -1
            self.moves[pair] = merged

    cdef inline double q(self, int pair) noexcept:
        cdef double total = 0
        cdef Move move
        for move in self.moves[pair]:
            total += move.chance * self.value[move.state]
        return self.reward[pair] + self.discount * total

    cdef int optimise(self, double discount) except -1:
        """Values start below a policy's and only rise, so rounding cannot make two choices alternate.

        Sweeps and evaluations get the same, growing effort, since either may be the quicker by far.
        """
        cdef double effort = FIRST_EFFORT
        cdef vector[double] reached
        cdef size_t state, sweep
        self.discount = discount
        cdef bint exact = self.evaluate(effort)
        while True:
            self.stale.assign(self.value.size(), True)
            self.switched = False
            for sweep in range(<size_t>effort):
                # States are numbered as they were met, so one direction carries a reward along a whole episode.
                if not self.sweep(backwards=sweep % 2 == 0):
                    return 0
                PyErr_CheckSignals()
            if exact and not self.switched:
                return 0
            reached, effort = self.value, 1.5 * effort
            exact = self.evaluate(effort)
            for state in range(reached.size()):
                self.value[state] = max(self.value[state], reached[state])

    cdef bint sweep(self, bint backwards) noexcept:
        """Raise each stale state to its best action's value. True if any rose."""
        cdef size_t count = self.value.size(), step, state
        cdef int pair, source
        cdef double q
        cdef bint moved = False, raised
        for step in range(count):
            state = count - 1 - step if backwards else step
            if not self.stale[state]:
                continue
            self.stale[state] = raised = False
            for pair in self.choices[state]:
                q = self.q(pair)
                if q - self.value[state] > ROUNDING * (fabs(q) + fabs(self.reward[pair])):
                    self.switched |= pair != self.policy[state]
                    self.value[state], self.policy[state], raised = q, pair, True
            if raised:
                moved = True
                for source in self.sources[state]:
                    self.stale[source] = True
        return moved

    cdef int evaluate(self, double most_sweeps) except -1:
        """Set the values to the policy's, by strongly connected components, successors first (Tarjan's search).

        False if the sweeps ran out, so that some values are only lower bounds.
        """
        cdef bint exact = True
        cdef int count = self.value.size(), met = 0, start, state, following
        cdef vector[int] number = vector[int](count), low = vector[int](count), path, waiting, component
        cdef vector[size_t] followed = vector[size_t](count)
        for start in range(count):
            if not number[start] and self.policy[start] >= 0:
                path.push_back(start)
            while not path.empty():
                state = path.back()
                if not number[state]:
                    met += 1
                    number[state] = low[state] = met
                    waiting.push_back(state)
                if followed[state] < self.moves[self.policy[state]].size():
                    following = self.moves[self.policy[state]][followed[state]].state
                    if self.policy[following] >= 0:
                        if not number[following]:
                            path.push_back(following)
                            continue
                        low[state] = min(low[state], low[following])
                    followed[state] += 1
                    continue
                path.pop_back()
                if low[state] == number[state]:
                    component.clear()
                    while component.empty() or component.back() != state:
                        component.push_back(waiting.back())
                        low[waiting.back()] = count + 1
                        waiting.pop_back()
                    if component.size() > 1 or self.returns_at_once(state):
                        exact &= self.evaluate_loop(component, most_sweeps)
                    else:
                        self.value[state] = self.q(self.policy[state])
        return exact

    cdef bint returns_at_once(self, int state) noexcept:
        cdef Move move
        for move in self.moves[self.policy[state]]:
            if move.state == state:
                return True
        return False

    cdef int evaluate_loop(self, vector[int]& component, double most_sweeps) except -1:
        """Set the values of states that all lead to each other, given those of the states outside.

        Each sweep looks further ahead. It finds what is `earned` there, and what weight is `lost` there to the discount
        or by leaving. The weight that is `left` will earn between the least and the greatest ratio of the two. Those
        meet as fast as the states mix, whatever the discount.
        """
        cdef size_t size = component.size(), i
        cdef vector[double] reward = vector[double](size), leaving = vector[double](size), total = vector[double](size)
        cdef vector[double] earned = total, lost = total, left = vector[double](size, 1)
        cdef double discount = self.discount, least, most, ratio, earning, losing, leftover, sweeps = 0
        cdef bint closed = True, settled = False
        cdef int pair, at
        cdef Move move
        for i in range(size):
            self.place[component[i]], self.value[component[i]] = i, 0
        for i in range(size):
            pair = self.policy[component[i]]
            reward[i], leaving[i] = self.q(pair), self.ending[pair]
            for move in self.moves[pair]:
                leaving[i] += move.chance * (self.place[move.state] < 0)
            closed &= leaving[i] == 0
        if closed and discount == 1:
            discount -= 1 / ENDLESS_STEPS
        while not settled and sweeps < most_sweeps:
            least, most = INFINITY, -INFINITY
            for i in range(size):
                earning = losing = leftover = 0
                for move in self.moves[self.policy[component[i]]]:
                    at = self.place[move.state]
                    if at >= 0:
                        earning += move.chance * earned[at]
                        losing += move.chance * lost[at]
                        leftover += move.chance * left[at]
                earned[i], lost[i], left[i] = discount * earning, discount * losing, discount * leftover
                if not sweeps:
                    earned[i] += reward[i]
                    lost[i] += max(1 - discount + discount * leaving[i], 1e-30)  # a ratio needs more than 0
                total[i] += earned[i]
                if lost[i]:
                    least, most = min(least, earned[i] / lost[i]), max(most, earned[i] / lost[i])
            sweeps, settled = sweeps + 1, True
            ratio = least if least <= most else 0
            for i in range(size):
                self.value[component[i]] = total[i] + left[i] * ratio
                # Rounding errors add up, so the tolerance grows with the sweeps.
                if left[i] * (most - least) > sweeps * ROUNDING / 16 * (fabs(total[i]) + left[i] * fabs(ratio)):
                    settled = False
            PyErr_CheckSignals()
        for i in range(size):
            self.place[component[i]] = -1
        return settled
