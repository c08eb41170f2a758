% rrl {"format": 1, "config": "risk-report.cfg", "bundled": true, "set": {}, "unrecorded": [], "hash": "0f4d0f1960a20019", "q_values": false}
:- encoding(utf8).

% q(Value, Examples, Example): the first rule that holds gives the value.
q(0.015024, 25, E) :-
    goal_enemies(_,E), enemies(_,E), armies(_,E), action_declarewar(_,_,E), !.
q(0.025414, 48, E) :-
    goal_enemies(_,E), enemies(_,E), armies(_,E), action_movearmy(_,E), !.
q(0.002902, 1, E) :-
    goal_enemies(_,E), enemies(_,E), armies(_,E), action_attack(E), !.
q(-0.04039, 48, E) :-
    goal_enemies(_,E), enemies(_,E), armies(_,E), !.

% Helpers for stock Prolog. rrl skips them and uses its own.
action_attack(E) :- member(action(attack),E).
action_retreat(E) :- member(action(retreat),E).
action_movearmy(X1,E) :- member(action(movearmy(X1)),E).
action_requestarmy(E) :- member(action(requestarmy),E).
