% rrl {"format": 1, "config": "garden.cfg", "bundled": true, "set": {}, "unrecorded": [], "hash": "fbf6d2ed46f8221c", "q_values": true}
:- encoding(utf8).

% q(Value, Examples, Example): the first rule that holds gives the value.
q(-0.0167698967184, 336, E) :-
    is_well(Place,E), path_length(Place,_,Cost,E), Cost =< 2, watered(_,E), !.
q(0.808088797297, 37, E) :-
    is_well(Place,E), path_length(Place,_,Cost,E), Cost =< 2, !.
q(0.800023066667, 45, E) :-
    watered(_,E), !.
q(0.477803597693, 31, _).

% Helpers for stock Prolog. rrl skips them and uses its own.
action_walk(X1,X2,E) :- member(action(walk(X1,X2)),E).
action_fill_can(E) :- member(action(fill_can),E).
action_water(X1,X2,E) :- member(action(water(X1,X2)),E).
