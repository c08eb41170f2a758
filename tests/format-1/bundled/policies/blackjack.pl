% rrl {"format": 1, "config": "blackjack.cfg", "bundled": true, "set": {}, "unrecorded": [], "hash": "c5f5bd95aa4a4d83", "q_values": true}
:- encoding(utf8).

% q(Value, Examples, Example): the first rule that holds gives the value.
q(-1.0, 2, E) :-
    total(Points,E), Points >= 15, dealer(Points2,E), Points2 >= 10, !.
q(1.0, 1, E) :-
    total(Points,E), Points >= 15, total(Points2,E), Points2 >= 20, !.
q(-1.0, 1, E) :-
    total(Points,E), Points >= 15, !.
q(1.0, 2, _).

% Helpers for stock Prolog. rrl skips them and uses its own.
action_stick(E) :- member(action(stick),E).
action_hit(E) :- member(action(hit),E).
total(X1,E) :- member(total(X1),E).
dealer(X1,E) :- member(dealer(X1),E).
usable_ace(E) :- member(usable_ace,E).
