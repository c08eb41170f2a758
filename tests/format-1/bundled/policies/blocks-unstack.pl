% rrl {"format": 1, "config": "blocks-unstack.cfg", "bundled": true, "set": {}, "unrecorded": [], "hash": "335fa3f1db68790b", "q_values": true}
:- encoding(utf8).

% q(Value, Examples, Example): the first rule that holds gives the value.
q(0.866901782609, 23, E) :-
    action_move(_,Onto,E), on(Block,Onto,E), clear(Block,E), !.
q(0.78261122934, 15, E) :-
    action_move(Moved,Onto,E), onfloor(Onto,E), on(Moved,Block,E), onfloor(Block,E), !.
q(0.625099876139, 21, E) :-
    action_move(_,Onto,E), onfloor(Onto,E), !.
q(0.568567515338, 34, E) :-
    action_move(_,_,E), !.

% Helpers for stock Prolog. rrl skips them and uses its own.
action_move(X1,X2,E) :- member(action(move(X1,X2)),E).
