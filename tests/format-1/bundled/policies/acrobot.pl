% rrl {"format": 1, "config": "acrobot.cfg", "bundled": true, "set": {}, "unrecorded": [], "hash": "f0bd9e3a8e6e9d47", "q_values": true}
:- encoding(utf8).

% q(Value, Examples, Example): the first rule that holds gives the value.
q(-65.9261660092, 250, E) :-
    angle(upper,Degrees,E), Degrees >= 74, !.
q(-95.300974097, 8838, E) :-
    angle(upper,Degrees,E), Degrees >= -96, speed(upper,Degrees2,E), Degrees2 >= -183, !.
q(-65.18113523, 157, E) :-
    angle(upper,Degrees,E), Degrees >= -96, !.
q(-48.9979802772, 84, _).

% Helpers for stock Prolog. rrl skips them and uses its own.
action_torque(X1,E) :- member(action(torque(X1)),E).
angle(X1,X2,E) :- member(angle(X1,X2),E).
speed(X1,X2,E) :- member(speed(X1,X2),E).
