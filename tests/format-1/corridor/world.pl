% Walk to the end of a corridor.
next(hall, 'Café Noir').
next('Café Noir', 'l''été').
next('l''été', 出口).
door(X, Y) :- next(X, Y) ; next(Y, X).
pre(S, go(Y)) :- member(at(X), S), door(X, Y).
delta(S, go(Y), [at(Y)|Rest]) :- selectchk(at(_), S, Rest).
goal(S) :- memberchk(at(出口), S).
onward(Y, E) :- member(at(X), E), next(X, Y).
