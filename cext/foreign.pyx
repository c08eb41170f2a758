"""The foreign predicates through which episodes inside Prolog reach the action selector.

A predicate that meets a Python exception keeps it and fails, which unwinds the episode; `leave` raises it again.
"""

from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport int64_t, uintptr_t

from rrl.native.facts cimport MOST_ACTIONS
from rrl.native.fallback cimport PrologCaller
from rrl.native.program cimport Program
from rrl.native.selector cimport ActionSelector, Request
from rrl.native.swipl cimport Handle, get_facts, get_term, pl
from rrl.native.terms cimport Term

import ctypes

from rrl.native.terms import UnsupportedData

cdef ActionSelector selector = None
cdef PrologCaller fallback = None
cdef Program program = None
cdef object trouble = None
cdef size_t actions_seen = 0  # since the last look for Ctrl-C

ctypedef int (*Body)(Handle) except -1 nogil


def enter(ActionSelector current not None):
    global selector, fallback, program
    selector, fallback, program = current, current.forest.machine.fallback, current.forest.machine.program


def leave():
    global selector, trouble
    fallback.lent_facts = fallback.lent_legal = 0
    selector, raised, trouble = None, trouble, None
    if raised is not None:
        raise raised


cdef extern from *:
    """
    template <class Body> static int unchecked(Body body, uintptr_t arguments) { return body(arguments); }
    """
    int unchecked(Body, Handle) noexcept nogil  # calls it, and leaves any exception set


cdef int reraise() except -1:
    return -1


cdef void keep_trouble() noexcept with gil:
    global trouble
    try:
        reraise()
    except BaseException as error:
        trouble = error


cdef inline uintptr_t guarded(Body body, Handle arguments) noexcept nogil:
    cdef int result = unchecked(body, arguments)
    if result < 0:
        keep_trouble()
    return result > 0


cdef inline int64_t integer(Handle source) noexcept nogil:
    cdef int64_t value = 0
    pl.get_int64(source, &value)
    return value


cdef inline double real(Handle source) noexcept nogil:
    cdef double value = 0
    pl.get_float(source, &value)
    return value


cdef int interruptible() except -1 with gil:
    return PyErr_CheckSignals()


cdef int too_many_actions() except -1 with gil:
    raise UnsupportedData(f"a state has more than {<int>MOST_ACTIONS:,} legal actions; split the choice into steps")


cdef int show(Handle facts, Handle actions, bint everything) except -1 nogil:
    cdef Handle action = pl.new_term_ref(), rest = pl.copy_term_ref(actions)
    cdef Term term
    get_facts(facts, selector.builder, program.wanted.data(), <size_t>-1 if everything else program.wanted.size())
    selector.actions.clear()
    while pl.get_list(rest, action, rest):
        term = get_term(action, NULL, 0)
        selector.actions.push_back(term)
    return 0


cdef int decide(Handle first) except -1 nogil:
    # rrl_decide(+Player, +Agent, +Team, +Step, +Advice, +Record, +View, +Actions, -Action)
    global actions_seen
    cdef Request request = Request(integer(first), 0, 0, integer(first + 3), integer(first + 4), integer(first + 5), 0)
    cdef Handle view = first + 6, actions = first + 7, action = pl.new_term_ref()
    cdef int _skipped
    pl.skip_list(actions, 0, &request.action_count)
    if request.action_count > MOST_ACTIONS:
        too_many_actions()
    actions_seen += request.action_count
    if actions_seen > 4096:
        actions_seen = 0
        interruptible()
    if request.record:
        request.agent, request.team = get_term(first + 1, NULL, 0), get_term(first + 2, NULL, 0)
    if selector.needs_facts(&request):
        show(view, actions, request.record)
    fallback.lent_facts, fallback.lent_legal = view, actions
    cdef int chosen = selector.decide(&request)
    fallback.lent_facts = fallback.lent_legal = 0
    actions = pl.copy_term_ref(actions)
    for _skipped in range(chosen + 1):
        pl.get_list(actions, action, actions)
    return pl.unify(first + 8, action)


cdef int unsure(Handle first) except -1 nogil:
    # rrl_unsure(+Player, +Judge, +View, +Actions, -Unsure), where Unsure is 1.0 or 0.0: failure is for trouble
    show(first + 2, first + 3, False)
    fallback.lent_facts, fallback.lent_legal = first + 2, first + 3
    cdef int result = selector.unsure(integer(first), integer(first + 1))
    fallback.lent_facts = fallback.lent_legal = 0
    return pl.unify_float(first + 4, result)


cdef int observe(Handle first) except -1 nogil:
    # rrl_observe(+Agent, +Team, +Step, +View, +Actions)
    show(first + 3, first + 4, True)
    selector.observe(get_term(first, NULL, 0), get_term(first + 1, NULL, 0), integer(first + 2))
    return True


cdef int pay(Handle first) except -1 nogil:
    # rrl_pay(+Team, +Reward, +Credited)
    selector.tracker.pay(get_term(first, NULL, 0), real(first + 1), integer(first + 2))
    return True


cdef int rescore(Handle first) except -1 nogil:
    # rrl_rescore(+Team, +Score)
    selector.tracker.rescore(get_term(first, NULL, 0), real(first + 1))
    return True


cdef int end_episode(Handle first) except -1 nogil:
    # rrl_settle(+Terminal)
    selector.tracker.end_episode(integer(first))
    return True


cdef int paid(Handle first) except -1 nogil:
    # rrl_paid(+Team, -Total)
    cdef int account = selector.tracker.account(get_term(first, NULL, 0))
    return pl.unify_float(first + 1, selector.tracker.accounts[account].paid)


cdef uintptr_t rrl_decide(Handle first, int arity, void* context) noexcept nogil:
    return guarded(decide, first)


cdef uintptr_t rrl_unsure(Handle first, int arity, void* context) noexcept nogil:
    return guarded(unsure, first)


cdef uintptr_t rrl_observe(Handle first, int arity, void* context) noexcept nogil:
    return guarded(observe, first)


cdef uintptr_t rrl_pay(Handle first, int arity, void* context) noexcept nogil:
    return guarded(pay, first)


cdef uintptr_t rrl_rescore(Handle first, int arity, void* context) noexcept nogil:
    return guarded(rescore, first)


cdef uintptr_t rrl_settle(Handle first, int arity, void* context) noexcept nogil:
    return guarded(end_episode, first)


cdef uintptr_t rrl_paid(Handle first, int arity, void* context) noexcept nogil:
    return guarded(paid, first)


def register(library):
    varargs = 0x08  # PL_FA_VARARGS
    for name, arity, address in [
        (b"rrl_decide", 9, <uintptr_t>&rrl_decide),
        (b"rrl_unsure", 5, <uintptr_t>&rrl_unsure),
        (b"rrl_observe", 5, <uintptr_t>&rrl_observe),
        (b"rrl_pay", 3, <uintptr_t>&rrl_pay),
        (b"rrl_rescore", 2, <uintptr_t>&rrl_rescore),
        (b"rrl_settle", 1, <uintptr_t>&rrl_settle),
        (b"rrl_paid", 2, <uintptr_t>&rrl_paid),
    ]:
        library["PL_register_foreign_in_module"](b"rrl_accounts", name, arity, ctypes.c_void_p(address), varargs)
