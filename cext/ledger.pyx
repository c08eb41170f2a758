"""Rewards, successors and credit for the decisions of an episode."""

cimport cython

from rrl.native.examples cimport TERMINAL, Note


@cython.final
cdef class Ledger:
    def __init__(self, Examples examples not None, double decay):
        self.examples, self.decay = examples, decay

    cdef int account(self, Term team) except -1 nogil:
        cdef size_t i
        for i in range(self.accounts.size()):
            if self.accounts[i].team == team:
                return i
        self.accounts.push_back(Account(team, 0, 0, False))
        self.gains.resize(self.accounts.size())
        return self.accounts.size() - 1

    cdef int credit(self, int account, double gain) except -1 nogil:
        if gain and not self.entries.empty():
            self.gains[account].resize(self.time + 1)
            self.gains[account][self.time] += gain
        return 0

    cdef int pay(self, Term team, double reward, bint credited) except -1 nogil:
        cdef int account = self.account(team)
        cdef Chain chain
        cdef Note* note
        self.accounts[account].paid += reward
        for chain in self.chains:
            if chain.account == account and chain.decision >= 0:
                note = &self.examples.notes[chain.decision]
                note.reward += reward
        return self.credit(account, reward * credited)

    cdef int rescore(self, Term team, double score) except -1 nogil:
        cdef int account = self.account(team)
        if self.accounts[account].scored:
            self.credit(account, score - self.accounts[account].score)
        self.accounts[account].score, self.accounts[account].scored = score, True
        return 0

    cdef int enter(self, Term agent, Term team, int step) except -1 nogil:
        """Link the newest example to the same agent's last one."""
        cdef int account = self.account(team), decision = self.examples.notes.size() - 1
        cdef Note* note = &self.examples.notes[decision]
        cdef size_t i = 0
        note.episode, note.step = self.examples.episodes, step
        self.entries.push_back(Entry(account, self.time))
        while i < self.chains.size() and not (self.chains[i].agent == agent and self.chains[i].account == account):
            i += 1
        if i == self.chains.size():
            self.chains.push_back(Chain(agent, account, -1))
        if self.chains[i].decision >= 0 and self.examples.notes[self.chains[i].decision].successor < 0:
            self.examples.notes[self.chains[i].decision].successor = decision
        if note.chosen >= 0:  # after a mere observation, rewards and the end still belong to the last decision
            self.chains[i].decision = decision
        return 0

    cdef int settle(self, bint terminal) except -1 nogil:
        """End the episode."""
        cdef int first = self.examples.notes.size() - self.entries.size(), time, until
        cdef Chain chain
        cdef Note* note
        cdef size_t i
        cdef double total
        for chain in self.chains:
            if terminal and chain.decision >= 0:
                self.examples.notes[chain.decision].successor = TERMINAL
        for i in range(self.gains.size() if self.entries.size() else 0):
            self.gains[i].resize(self.time + 2)
        for i in range(self.entries.size()):
            note = &self.examples.notes[first + i]
            until = self.time + 1
            if note.successor >= 0:
                until = self.entries[note.successor - first].time + (self.examples.notes[note.successor].chosen < 0)
            for time in range(self.entries[i].time, until):
                note.gain += self.gains[self.entries[i].account][time]
        for i in range(self.gains.size() if self.entries.size() else 0):
            if not terminal and self.decay < 1 and self.time:
                # An episode that was cut off would have gone on much as it went.
                total = 0
                for time in range(self.time + 1):
                    total += self.gains[i][time]
                self.gains[i][self.time + 1] = total / self.time / (1 - self.decay)
            for time in range(self.time, -1, -1):
                self.gains[i][time] += self.decay * self.gains[i][time + 1]
        for i in range(self.entries.size()):
            self.examples.notes[first + i].credit = self.gains[self.entries[i].account][self.entries[i].time]
        self.examples.episodes += 1
        self.accounts.clear()
        self.gains.clear()
        self.chains.clear()
        self.entries.clear()
        self.time = 0
        return 0
