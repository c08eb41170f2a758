"""Rewards, successors and credit for the decisions of an episode."""

cimport cython

from rrl.native.examples cimport TERMINAL, DecisionRecord


@cython.final
cdef class CreditTracker:
    """Assigns the rewards of the running episode to its recorded decisions.

    A decision's reward is all that its team is paid until the same agent's next decision. Its credit is the sum of the
    team's later rewards and gains in score, each discounted by `decay` for every choice in between.
    """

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
        if gain and not self.recorded.empty():
            self.gains[account].resize(self.time + 1)
            self.gains[account][self.time] += gain
        return 0

    cdef int pay(self, Term team, double reward, bint credited) except -1 nogil:
        cdef int account = self.account(team)
        cdef LastDecision last
        cdef DecisionRecord* record
        self.accounts[account].paid += reward
        for last in self.last_decisions:
            if last.account == account and last.decision >= 0:
                record = &self.examples.records[last.decision]
                record.reward += reward
        return self.credit(account, reward * credited)

    cdef int rescore(self, Term team, double score) except -1 nogil:
        cdef int account = self.account(team)
        if self.accounts[account].scored:
            self.credit(account, score - self.accounts[account].score)
        self.accounts[account].score, self.accounts[account].scored = score, True
        return 0

    cdef int enter(self, Term agent, Term team, int step) except -1 nogil:
        """Link the newest example to the same agent's last one."""
        cdef int account = self.account(team), decision = self.examples.records.size() - 1
        cdef DecisionRecord* record = &self.examples.records[decision]
        record.episode, record.step = self.examples.episodes, step
        self.recorded.push_back(Recorded(account, self.time))
        self.last_decisions.push_back(LastDecision(agent, account, -1))  # so that the search below finds one
        cdef LastDecision* last = self.last_decisions.data()
        while last.agent != agent or last.account != account:
            last += 1
        if last != &self.last_decisions.back():
            self.last_decisions.pop_back()
        if last.decision >= 0 and self.examples.records[last.decision].successor < 0:
            self.examples.records[last.decision].successor = decision
        if record.chosen >= 0:  # after a mere observation, rewards and the end still belong to the last decision
            last.decision = decision
        return 0

    cdef int end_episode(self, bint terminal) except -1 nogil:
        """End the episode."""
        cdef int first = self.examples.records.size() - self.recorded.size(), time, until
        cdef LastDecision last
        cdef DecisionRecord* record
        cdef size_t i
        cdef double total
        for last in self.last_decisions:
            if terminal and last.decision >= 0:
                self.examples.records[last.decision].successor = TERMINAL
        for i in range(self.gains.size() if self.recorded.size() else 0):
            self.gains[i].resize(self.time + 2)
        for i in range(self.recorded.size()):
            record = &self.examples.records[first + i]
            until = self.time + 1
            if record.successor >= 0:
                until = self.recorded[record.successor - first].time
                until += self.examples.records[record.successor].chosen < 0
            for time in range(self.recorded[i].time, until):
                record.gain += self.gains[self.recorded[i].account][time]
        for i in range(self.gains.size() if self.recorded.size() else 0):
            if not terminal and self.decay < 1 and self.time:
                # An episode that was cut off would have gone on much as it went.
                total = 0
                for time in range(self.time + 1):
                    total += self.gains[i][time]
                self.gains[i][self.time + 1] = total / self.time / (1 - self.decay)
            for time in range(self.time, -1, -1):
                self.gains[i][time] += self.decay * self.gains[i][time + 1]
        for i in range(self.recorded.size()):
            self.examples.records[first + i].credit = self.gains[self.recorded[i].account][self.recorded[i].time]
        self.examples.episodes += 1
        self.accounts.clear()
        self.gains.clear()
        self.last_decisions.clear()
        self.recorded.clear()
        self.time = 0
        return 0
