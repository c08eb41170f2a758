% Walk along a line to its right end. A kept run records this file's hash, so it must not change.
initial_state([at(X)]) :- random_between(0, 3, X).
pre(_, step(right)).
pre([at(X)], step(left)) :- X > 0.
delta([at(X)], step(right), [at(Y)]) :- Y is X + 1.
delta([at(X)], step(left), [at(Y)]) :- Y is X - 1.
goal([at(5)]).
