:- module(rrl_solving, []).

/** <module> Replaying part of a plan
*/

%!  state_after(+Module, +State, +Actions, -Last) is semidet.

state_after(_, State, [], State) :-
    !.
state_after(Module, State, [Action|Actions], Last) :-
    once(Module:delta(State, Action, Next)),
    state_after(Module, Next, Actions, Last).
