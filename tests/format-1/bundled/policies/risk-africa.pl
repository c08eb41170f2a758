% rrl {"format": 1, "config": "risk-africa.cfg", "bundled": true, "set": {}, "unrecorded": [], "hash": "99e923ec1a3f1bb5", "q_values": false}
:- encoding(utf8).

% q(Value, Examples, Example): the first rule that holds gives the value.
q(0.045003, 289, E) :-
    action_declarewar(_,_,E), !.
q(-0.019282, 43, E) :-
    action_movearmy(_,E), !.
q(0.137984, 15, E) :-
    action_attack(E), !.
q(-0.10124, 152, _).

% Helpers for stock Prolog. rrl skips them and uses its own.
action_declarewar(X1,X2,E) :- member(action(declarewar(X1,X2)),E).
action_attack(E) :- member(action(attack),E).
action_retreat(E) :- member(action(retreat),E).
action_movearmy(X1,E) :- member(action(movearmy(X1)),E).
action_requestarmy(E) :- member(action(requestarmy),E).
action_pass(E) :- member(action(pass),E).
