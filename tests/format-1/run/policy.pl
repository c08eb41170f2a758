% rrl {"format": 1, "config": "../line.cfg", "bundled": false, "set": {"gradient.rounds": "3"}, "unrecorded": [], "hash": "a645ec0afb96d968", "q_values": false}
:- encoding(utf8).

% q(Value, Examples, Example): the first rule that holds gives the value.
q(0.6865, 156, E) :-
    action_step(right,E), !.
q(-3.9666, 156, _).

% Helpers for stock Prolog. rrl skips them and uses its own.
action_step(X1,E) :- member(action(step(X1)),E).
