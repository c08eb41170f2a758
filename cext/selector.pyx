"""Action selection, for any kind of world."""

cimport cython
from libcpp.algorithm cimport max_element, min_element

from rrl.native.choice cimport draw, uniform, weigh
from rrl.native.examples cimport ActionRecord
from rrl.native.facts cimport Observation
from rrl.native.terms cimport from_python, to_python


@cython.final
cdef class ActionSelector:
    """Picks the actions of all players in one batch of episodes, and records their decisions as examples.

    It scores the legal actions by a player's trees, or follows a script's or a person's choice, and then explores. Its
    draws come from its own generator, so they depend only on the seed.
    """

    def __init__(self, Forest forest not None, players, uint64_t seed, double decay):
        """Each player is (the roots of its trees, its strategy, that strategy's amount)."""
        self.forest, self.random = forest, seed
        self.examples, self.builder = Examples(), StateBuilder()
        self.tracker = CreditTracker(self.examples, decay)
        for roots, strategy, amount in players:
            self.roots.push_back(roots)
            self.players.push_back(Player(strategy, amount))

    cdef bint needs_facts(self, Request* request) noexcept nogil:
        return request.record or self.uses_trees(request)

    cdef inline bint uses_trees(self, Request* request) noexcept nogil:
        return request.action_count > 1 and request.advice < 0 and not self.roots[request.player].empty()

    cdef int decide(self, Request* request) except -1 nogil:
        cdef size_t count = request.action_count, i, chosen = 0
        cdef bint scored = self.uses_trees(request)
        cdef bint uneven = scored or count > 1 and request.advice >= 0
        cdef vector[Word]* cells = &self.examples.cells if request.record else &self.cells
        self.cells.clear()
        cdef size_t start = cells.size()
        self.builder.finish(cells[0])
        if uneven:
            if scored:
                self.score_actions(request.player, cells.data() + start, cells.size() - start)
            else:
                self.values.assign(count, 0)
                self.values[request.advice] = 1
            chosen = self.pick(request.player)
        elif count > 1:
            chosen = <size_t>(uniform(&self.random) * count)
        self.tracker.time += count > 1
        if request.record:
            if uneven:
                self.examples.pad_action_records(self.examples.records.size())
                for i in range(count):
                    self.examples.action_records.push_back(
                        ActionRecord(self.probabilities[i], self.values[i] if scored else 0)
                    )
            self.examples.close(self.actions.data(), count, chosen)
            self.tracker.enter(request.agent, request.team, request.step)
        return chosen

    cdef int score_actions(self, size_t player, const Word* cells, size_t size) except -1 nogil:
        """Fill `values`. The state stays loaded in the forest."""
        cdef size_t i
        self.values.resize(self.actions.size())
        self.forest.load(Observation(cells, size, self.actions.data(), self.actions.size()))
        for i in range(self.actions.size()):
            self.values[i] = self.forest.score(self.roots[player], self.actions[i])
        return 0

    cdef int score_unrecorded(self, size_t player) except -1 nogil:
        if player >= self.players.size() or self.actions.empty():
            raise IndexError("no such player or action")
        self.cells.clear()
        self.builder.finish(self.cells)
        return self.score_actions(player, self.cells.data(), self.cells.size())

    cdef int pick(self, size_t player) except -1 nogil:
        """Draw an action by its place in `values`, as the player explores."""
        cdef size_t count = self.values.size()
        cdef Player own = self.players[player]
        self.probabilities.resize(count)
        weigh(own.strategy, own.amount, self.values.data(), self.probabilities.data(), count)
        return draw(&self.random, self.probabilities.data(), count)

    cdef int unsure(self, size_t player, size_t judge) except -1 nogil:
        """Whether the player values all actions alike, or the judge gives 0 to its favourite."""
        self.score_unrecorded(player)
        cdef size_t best = max_element(self.values.begin(), self.values.end()) - self.values.begin()
        cdef size_t worst = min_element(self.values.begin(), self.values.end()) - self.values.begin()
        return best == worst or not self.forest.score(self.roots.at(judge), self.actions[best])

    cdef int observe(self, Term agent, Term team, int step) except -1 nogil:
        """Record a state as the successor of the agent's last decision, though no decision is made in it."""
        self.builder.finish(self.examples.cells)
        self.examples.close(self.actions.data(), self.actions.size(), -1)
        return self.tracker.enter(agent, team, step)

    def set_decision(self, facts, actions):
        """Set the facts and legal actions for one call of `choose`, `appraise`, `is_unsure` or `record_state`."""
        self.builder.start()
        self.builder.add_python(facts)
        self.actions = [from_python(action) for action in actions]

    def choose(self, size_t player, agent, team, int step, bint record, int advice=-1):
        if player >= self.players.size() or not -1 <= advice < <int>self.actions.size() or self.actions.empty():
            raise IndexError("no such player or action")
        cdef Request request = Request(
            player, from_python(agent), from_python(team), step, advice, record, self.actions.size()
        )
        try:
            return self.decide(&request)
        finally:
            self.forest.machine.unload()

    def appraise(self, size_t player):
        """The choice of a player with trees, every action's value, and the choice's leaf, counted from the root."""
        try:
            self.score_unrecorded(player)
            chosen, root = self.pick(player), self.roots[player].at(0)
            self.forest.consider(self.actions[chosen])
            return chosen, self.values, self.forest.leaf(root) - root
        finally:
            self.forest.machine.unload()

    def is_unsure(self, size_t player, size_t judge):
        try:
            return self.unsure(player, judge) != 0
        finally:
            self.forest.machine.unload()

    def record_state(self, agent, team, int step):
        self.observe(from_python(agent), from_python(team), step)

    def pay(self, team, double reward):
        self.tracker.pay(from_python(team), reward, True)

    def end_episode(self, bint terminal):
        self.tracker.end_episode(terminal)

    def paid(self):
        """What each team has been paid in this episode."""
        return {to_python(account.team): account.paid for account in self.tracker.accounts}
