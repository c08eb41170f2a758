% rrl {"format": 1, "config": "digger-drawn.cfg", "bundled": true, "set": {}, "unrecorded": [], "hash": "d42355e10b5a05a7", "q_values": true}
:- encoding(utf8).

% q(Value, Examples, Example): the first rule that holds gives the value.
q(112.946490712, 2, E) :-
    emerald_count(Count,E), Count >= 34, gold_distance(Count2,E), Count2 >= 0, !.
q(30.6274598465, 42, E) :-
    emerald_count(Count,E), Count >= 34, !.
q(46.9473570412, 14, E) :-
    target_holds(emerald,E), !.
q(13.9091761484, 229, _).

% Helpers for stock Prolog. rrl skips them and uses its own.
action_move(X1,E) :- member(action(move(X1)),E).
action_fire(X1,E) :- member(action(fire(X1)),E).
action_wait(E) :- member(action(wait),E).
