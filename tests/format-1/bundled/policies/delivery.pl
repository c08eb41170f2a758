% rrl {"format": 1, "config": "delivery.cfg", "bundled": true, "set": {}, "unrecorded": [], "hash": "fb0ee4fc3db95e0d", "q_values": true}
:- encoding(utf8).

% q(Value, Examples, Example): the first rule that holds gives the value.
q(0.0, 278, E) :-
    waiting(Parcel,Room,E), destination(Parcel,Room2,E), same_side(Room,Room2,E), !.
q(0.119862390742, 277, E) :-
    waiting(_,Room,E), robot_in(Room,E), !.
q(0.0493855299068, 156, E) :-
    waiting(_,_,E), !.
q(0.633333333333, 6, _).

% Helpers for stock Prolog. rrl skips them and uses its own.
action_move(X1,E) :- member(action(move(X1)),E).
action_pick_up(X1,E) :- member(action(pick_up(X1)),E).
action_put_down(X1,E) :- member(action(put_down(X1)),E).
robot_in(X1,E) :- member(robot_in(X1),E).
carrying(X1,E) :- member(carrying(X1),E).
destination(X1,X2,E) :- member(destination(X1,X2),E).
