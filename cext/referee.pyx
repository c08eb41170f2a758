"""Makes the players' decisions in a batch of episodes, and records them. Any kind of world can drive it."""

cimport cython

from rrl.native.choice cimport draw, uniform, weigh
from rrl.native.examples cimport Odds
from rrl.native.facts cimport Situation
from rrl.native.terms cimport from_python, to_python


@cython.final
cdef class Referee:
    def __init__(self, Forest forest not None, players, uint64_t seed, double decay):
        """Each player is (the roots of its trees, its strategy, that strategy's amount)."""
        self.forest, self.random = forest, seed
        self.examples, self.builder = Examples(), StateBuilder()
        self.ledger = Ledger(self.examples, decay)
        for roots, strategy, amount in players:
            self.roots.push_back(roots)
            self.players.push_back(Player(strategy, amount))

    cdef bint looks(self, Turn* turn) noexcept nogil:
        return turn.record or turn.action_count > 1 and turn.advice < 0 and not self.roots[turn.player].empty()

    cdef int decide(self, Turn* turn) except -1 nogil:
        cdef Player player = self.players[turn.player]
        cdef size_t count = turn.action_count, i, chosen = 0
        cdef bint scored = count > 1 and turn.advice < 0 and not self.roots[turn.player].empty()
        cdef bint uneven = scored or count > 1 and turn.advice >= 0
        cdef vector[Word]* cells = &self.examples.cells if turn.record else &self.cells
        self.cells.clear()
        cdef size_t start = cells.size()
        self.builder.finish(cells[0])
        if uneven:
            self.values.assign(count, 0)
            self.odds.resize(count)
            if scored:
                self.forest.load(Situation(cells.data() + start, cells.size() - start, self.actions.data(), count))
                for i in range(count):
                    self.values[i] = self.forest.score(self.roots[turn.player], self.actions[i])
            else:
                self.values[turn.advice] = 1
            weigh(player.strategy, player.amount, self.values.data(), self.odds.data(), count)
            chosen = draw(&self.random, self.odds.data(), count)
        elif count > 1:
            chosen = <size_t>(uniform(&self.random) * count)
        self.ledger.time += count > 1
        if turn.record:
            if uneven:
                self.examples.pad_odds(self.examples.notes.size())
                for i in range(count):
                    self.examples.odds.push_back(Odds(self.odds[i], self.values[i] if scored else 0))
            self.examples.close(self.actions.data(), count, chosen)
            self.ledger.enter(turn.agent, turn.team, turn.step)
        return chosen

    cdef int observe(self, Term agent, Term team, int step) except -1 nogil:
        """Record a state as the successor of the agent's last decision, though no decision is made in it."""
        self.builder.finish(self.examples.cells)
        self.examples.close(self.actions.data(), self.actions.size(), -1)
        return self.ledger.enter(agent, team, step)

    def show(self, facts, actions):
        """Set the facts and legal actions for the next `choose` or `note`."""
        self.builder.start()
        self.builder.add_python(facts)
        self.actions = [from_python(action) for action in actions]

    def choose(self, size_t player, agent, team, int step, bint record, int advice=-1):
        if player >= self.players.size() or not -1 <= advice < <int>self.actions.size() or self.actions.empty():
            raise IndexError("no such player or action")
        cdef Turn turn = Turn(player, from_python(agent), from_python(team), step, advice, record, self.actions.size())
        try:
            return self.decide(&turn)
        finally:
            self.forest.machine.unload()

    def note(self, agent, team, int step):
        self.observe(from_python(agent), from_python(team), step)

    def pay(self, team, double reward):
        self.ledger.pay(from_python(team), reward, True)

    def settle(self, bint terminal):
        self.ledger.settle(terminal)

    def paid(self):
        """What each team has been paid in this episode."""
        return {to_python(account.team): account.paid for account in self.ledger.accounts}
