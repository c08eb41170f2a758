% rrl {"format": 1, "config": "tictactoe.cfg", "bundled": true, "set": {}, "unrecorded": [], "hash": "65af0e4d4ec801e9", "q_values": false}
:- encoding(utf8).

% q(Value, Examples, Example): the first rule that holds gives the value.
q(0.240748, 69, E) :-
    action_mark(Cell,E), own_lines(Cell,Count,E), Count >= 1, !.
q(-0.013484, 34, E) :-
    action_mark(Cell,E), corner(Cell,E), opposing_lines(Cell,Count,E), Count >= 1, !.
q(0.114905, 39, E) :-
    action_mark(Cell,E), corner(Cell,E), !.
q(-0.312863, 108, E) :-
    action_mark(_,E), !.

% Helpers for stock Prolog. rrl skips them and uses its own.
action_mark(X1,E) :- member(action(mark(X1)),E).
