
next_cell(Dir, Cell, E) :- member(map(M), E), member(taxi(Here), E), step(M, Here, Dir, Cell).
apart(c(X0,Y0), c(X,Y), N) :- N is abs(X - X0) + abs(Y - Y0).
open_way(Dir, E) :- next_cell(Dir, _, E).
distance_after(Dir, N, E) :- next_cell(Dir, Cell, E), target(Target, E), apart(Cell, Target, N).
nearest_depot(N, E) :-
    member(map(M), E), member(taxi(Here), E),
    findall(D-Name, (depot(M, Name, Cell), apart(Here, Cell, D)), Pairs), keysort(Pairs, [N-_|_]).
