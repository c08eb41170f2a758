% rrl {"format": 1, "config": "grid.cfg", "bundled": true, "set": {}, "unrecorded": [], "hash": "7e5810a33ef92e1d", "q_values": true}
:- encoding(utf8).

% q(Value, Examples, Example): the first rule that holds gives the value.
q(74.7, 9, E) :-
    action_move(down,E), !.
q(77.9625, 16, E) :-
    action_move(left,E), !.
q(81.0, 14, E) :-
    at(s4,E), !.
q(92.7272727273, 22, _).

% Helpers for stock Prolog. rrl skips them and uses its own.
at(X1,E) :- member(at(X1),E).
action_move(X1,E) :- member(action(move(X1)),E).
