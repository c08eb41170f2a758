"""Follows a policy through a graph of states, and counts how often each is expected to come up."""

from libcpp.vector cimport vector

from rrl.native.examples cimport as_array


def expected_visits(const int[::1] row_starts, const int[::1] edge_starts, const int[::1] targets,
                    const double[::1] chances, const double[::1] taken, const double[::1] starts, double discount,
                    size_t horizon, double negligible):
    """By state, the discounted visits within `horizon` steps; and the weight that is still under way at the end.

    A state's rows are its actions, each `taken` with some probability, and a row's edges are its outcomes. It stops
    early once that weight is `negligible`, but never while it still finds new states.
    """
    cdef size_t count = starts.shape[0], _step
    cdef vector[double] visits = vector[double](count), now = visits, following = visits
    cdef vector[int] active, arrived
    cdef double weight, moving = 0
    cdef int state, row, edge, target
    cdef bint discovering = True
    for state in range(<int>count):
        if starts[state] and row_starts[state] < row_starts[state + 1]:
            active.push_back(state)
            now[state] = starts[state]
            moving += starts[state]
    with nogil:
        for _step in range(horizon):
            if active.empty() or moving < negligible and not discovering:
                break
            discovering, moving = False, 0
            for state in active:
                visits[state] += now[state]
            for state in active:
                for row in range(row_starts[state], row_starts[state + 1]):
                    if not taken[row]:
                        continue
                    for edge in range(edge_starts[row], edge_starts[row + 1]):
                        target, weight = targets[edge], now[state] * taken[row] * chances[edge] * discount
                        if row_starts[target] == row_starts[target + 1]:
                            visits[target] += weight
                        elif weight:
                            if not following[target]:
                                arrived.push_back(target)
                                discovering |= not visits[target]
                            following[target] += weight
                            moving += weight
                now[state] = 0
            now.swap(following)
            active.swap(arrived)
            arrived.clear()
    return as_array("d", visits.data(), count), moving
