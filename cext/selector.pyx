"""Action selection, for any kind of world."""

cimport cython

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
        cdef Player player = self.players[request.player]
        cdef size_t count = request.action_count, i, chosen = 0
        cdef bint scored = self.uses_trees(request)
        cdef bint uneven = scored or count > 1 and request.advice >= 0
        cdef vector[Word]* cells = &self.examples.cells if request.record else &self.cells
        self.cells.clear()
        cdef size_t start = cells.size()
        self.builder.finish(cells[0])
        if uneven:
            self.values.assign(count, 0)
            self.probabilities.resize(count)
            if scored:
                self.forest.load(Observation(cells.data() + start, cells.size() - start, self.actions.data(), count))
                for i in range(count):
                    self.values[i] = self.forest.score(self.roots[request.player], self.actions[i])
            else:
                self.values[request.advice] = 1
            weigh(player.strategy, player.amount, self.values.data(), self.probabilities.data(), count)
            chosen = draw(&self.random, self.probabilities.data(), count)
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

    cdef int observe(self, Term agent, Term team, int step) except -1 nogil:
        """Record a state as the successor of the agent's last decision, though no decision is made in it."""
        self.builder.finish(self.examples.cells)
        self.examples.close(self.actions.data(), self.actions.size(), -1)
        return self.tracker.enter(agent, team, step)

    def set_decision(self, facts, actions):
        """Set the facts and legal actions for the next `choose` or `record_state`."""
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

    def record_state(self, agent, team, int step):
        self.observe(from_python(agent), from_python(team), step)

    def pay(self, team, double reward):
        self.tracker.pay(from_python(team), reward, True)

    def end_episode(self, bint terminal):
        self.tracker.end_episode(terminal)

    def paid(self):
        """What each team has been paid in this episode."""
        return {to_python(account.team): account.paid for account in self.tracker.accounts}
