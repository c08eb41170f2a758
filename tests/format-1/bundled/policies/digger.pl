% rrl {"format": 1, "config": "digger.cfg", "bundled": true, "set": {}, "unrecorded": [], "hash": "d42355e10b5a05a7", "q_values": true}
:- encoding(utf8).

% q(Value, Examples, Example): the first rule that holds gives the value.
q(9.08478213757, 169, E) :-
    emerald_distance(Count,E), Count >= 2, !.
q(53.715813528, 11, E) :-
    free_neighbours(Count,E), Count >= 4, target_holds(emerald,E), !.
q(13.4835791835, 38, E) :-
    free_neighbours(Count,E), Count >= 4, !.
q(47.6325714234, 46, _).

% Helpers for stock Prolog. rrl skips them and uses its own.
action_move(X1,E) :- member(action(move(X1)),E).
action_fire(X1,E) :- member(action(fire(X1)),E).
action_wait(E) :- member(action(wait),E).
