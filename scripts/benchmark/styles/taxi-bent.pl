
moved(M, X, Y, north, X, Y1) :- size(M, N), Y1 is Y+1, Y1 < N.
moved(_, X, Y, south, X, Y1) :- Y1 is Y-1, Y1 >= 0.
moved(M, X, Y, east, X1, Y) :- size(M, N), X1 is X+1, X1 < N, \+ wall(M, X, Y).
moved(M, X, Y, west, X1, Y) :- X1 is X-1, X1 >= 0, \+ wall(M, X1, Y).
next_cell(Dir, X, Y, E) :- member(map(M), E), member(taxi(c(X0,Y0)), E), moved(M, X0, Y0, Dir, X, Y).
open_way(Dir, E) :- next_cell(Dir, _, _, E).
distance_after(Dir, N, E) :- next_cell(Dir, X, Y, E), target(Target, E), Target = c(TX,TY), N is abs(TX - X) + abs(TY - Y).
nearest_depot(N, E) :-
    member(map(M), E), member(taxi(c(X0,Y0)), E),
    aggregate_all(min(D), (depot(M, _, c(X,Y)), D is abs(X - X0) + abs(Y - Y0)), N).
