% rrl {"format": 1, "config": "blocks-3.cfg", "bundled": true, "set": {}, "unrecorded": [], "hash": "5bdcffe63c4e214a", "q_values": true}
:- encoding(utf8).

% q(Value, Examples, Example): the first rule that holds gives the value.
q(1.0, 6, E) :-
    goal_on(Top,Base,E), action_move(_,_,E), action_move(Top,Base,E), !.
q(0.729, 13, E) :-
    goal_on(_,_,E), action_move(_,Onto,E), on(Onto,Block,E), onfloor(Block,E), !.
q(0.9, 19, E) :-
    goal_on(_,_,E), action_move(Moved,Onto,E), on(Moved,Block,E), on(Block,Onto,E), !.
q(0.822, 45, E) :-
    goal_on(_,_,E), action_move(_,_,E), !.

% Helpers for stock Prolog. rrl skips them and uses its own.
goal_on(X1,X2,E) :- member(goal(on(X1,X2)),E) ; member(goal_on(X1,X2),E).
action_move(X1,X2,E) :- member(action(move(X1,X2)),E).
