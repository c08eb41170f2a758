/*  Checks for test_small_rules.py. Load one of the small problems with this file. */

% A garbage collection thread that is still starting can outlive halt/0, and swipl then warns.
:- set_prolog_gc_thread(false).

%!  random_play_delivers(+State, +Steps) is semidet.

random_play_delivers(State, _) :-
    goal(State),
    !.
random_play_delivers(State, Steps) :-
    Steps > 0,
    findall(Action, pre(State, Action), Actions),
    random_member(Chosen, Actions),
    once(delta(State, Chosen, Next)),
    Left is Steps - 1,
    random_play_delivers(Next, Left).

%!  position(?Views, ?Team) is nondet.
%
%   True if play that x begins can reach Views, with Team to move.

:- table position/2.

position(Views, x) :-
    initial_state(Views).
position(Next, Other) :-
    position(Views, Team),
    \+ goal(Views),
    pre(Views, Team, Team, Action),
    delta(Views, Team, Team, Action, Next),
    select(Team, [o, x], [Other]).
