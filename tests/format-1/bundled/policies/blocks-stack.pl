% rrl {"format": 1, "config": "blocks-stack.cfg", "bundled": true, "set": {}, "unrecorded": [], "hash": "0a4f6e783a9b98ff", "q_values": true}
:- encoding(utf8).

% q(Value, Examples, Example): the first rule that holds gives the value.
q(0.901084615385, 13, E) :-
    action_move(Moved,Onto,E), higher(Onto,Moved,E), !.
q(0.615725685, 6, E) :-
    action_move(Moved,_,E), higher(_,Moved,E), !.
q(0.855, 2, E) :-
    action_move(Moved,_,E), onfloor(Moved,E), !.
q(0.726415596, 25, E) :-
    action_move(_,_,E), !.

% Helpers for stock Prolog. rrl skips them and uses its own.
action_move(X1,X2,E) :- member(action(move(X1,X2)),E).
