% rrl {"format": 1, "config": "risk-strong.cfg", "bundled": true, "set": {}, "unrecorded": [], "hash": "d42e61f135234de1", "q_values": false}
:- encoding(utf8).

% q(Value, Examples, Example): the first rule that holds gives the value.
q(0.087078, 500, E) :-
    action_declarewar(_,_,E), !.
q(-0.072145, 833, E) :-
    action_movearmy(_,E), !.
q(0.177067, 38, E) :-
    action_attack(E), !.
q(-0.008428, 776, _).

% Helpers for stock Prolog. rrl skips them and uses its own.
action_declarewar(X1,X2,E) :- member(action(declarewar(X1,X2)),E).
action_attack(E) :- member(action(attack),E).
action_retreat(E) :- member(action(retreat),E).
action_movearmy(X1,E) :- member(action(movearmy(X1)),E).
action_requestarmy(E) :- member(action(requestarmy),E).
action_pass(E) :- member(action(pass),E).
