% rrl {"format": 1, "config": "tetris-20.cfg", "bundled": true, "set": {}, "unrecorded": [], "hash": "56a167891fc0f143", "q_values": true}
:- encoding(utf8).

% q(Value, Examples, Example): the first rule that holds gives the value.
q(0.0, 120, E) :-
    action_drop(_,_,E), !.

% Helpers for stock Prolog. rrl skips them and uses its own.
action_drop(X1,X2,E) :- member(action(drop(X1,X2)),E).
