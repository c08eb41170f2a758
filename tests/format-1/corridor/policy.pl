% rrl {"format": 1, "config": "world.cfg", "bundled": false, "set": {"learning.discount": "0.5"}, "unrecorded": [], "hash": "06ce6ca1c47d4802", "q_values": true}
:- encoding(utf8).

% q(Value, Examples, Example): the first rule that holds gives the value.
q(1.0, 4, E) :-
    action_go(Room,E), onward(Room,E), at('l\'été',E), !.
q(0.5, 8, E) :-
    action_go(Room,E), onward(Room,E), at('Café Noir',E), !.
q(0.25, 7, E) :-
    action_go(Room,E), onward(Room,E), !.
q(0.125, 6, E) :-
    action_go(_,E), at('Café Noir',E), !.
q(0.25, 4, E) :-
    action_go(_,E), !.

% Helpers for stock Prolog. rrl skips them and uses its own.
action_go(X1,E) :- member(action(go(X1)),E).
at(X1,E) :- member(at(X1),E).
