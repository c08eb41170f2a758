% rrl {"format": 1, "config": "blocks.cfg", "bundled": true, "set": {}, "unrecorded": [], "hash": "5bdcffe63c4e214a", "q_values": true}
:- encoding(utf8).

% q(Value, Examples, Example): the first rule that holds gives the value.
q(1.0, 5, E) :-
    goal_on(Top,Base,E), action_move(_,_,E), onfloor(Base,E), action_move(Top,Base,E), !.
q(0.581752992857, 14, E) :-
    goal_on(_,Base,E), action_move(_,_,E), onfloor(Base,E), on(Block,Base,E), on(_,Block,E), !.
q(0.735267195985, 79, E) :-
    goal_on(_,Base,E), action_move(_,_,E), onfloor(Base,E), !.
q(0.555268384391, 41, E) :-
    goal_on(_,_,E), action_move(_,_,E), !.

% Helpers for stock Prolog. rrl skips them and uses its own.
goal_on(X1,X2,E) :- member(goal(on(X1,X2)),E) ; member(goal_on(X1,X2),E).
action_move(X1,X2,E) :- member(action(move(X1,X2)),E).
