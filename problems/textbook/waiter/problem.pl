% A waiter fetches one dish at a time from the hatch, and takes it to the table that ordered it.
% A step costs 1 and a served table pays 10. One step in ten is lost in the crowd.
parameter(side, 5).
parameter(tables, 3).

heading(north, 0, 1).
heading(south, 0, -1).
heading(east, 1, 0).
heading(west, -1, 0).

spot(X, Y) :- parameter(side, Side), between(1, Side, X), between(1, Side, Y).

initial_state([waiter(X, Y), hatch(HatchX, HatchY)|Facts]) :-
    parameter(tables, Count),
    findall(U-V, spot(U, V), Spots),
    random_permutation(Spots, [X-Y, HatchX-HatchY|Free]),
    findall(Fact,
            ( between(1, Count, N), nth1(N, Free, U-V), atom_concat(t, N, Table),
              member(Fact, [stands(Table, U, V), ordered(Table)])
            ),
            Facts).

pre(S, walk(Heading)) :-
    memberchk(waiter(X, Y), S), heading(Heading, DX, DY), U is X + DX, V is Y + DY, spot(U, V).
pre(S, fetch(Table)) :-
    \+ memberchk(tray(_), S), memberchk(waiter(X, Y), S), memberchk(hatch(X, Y), S), member(ordered(Table), S).
pre(S, serve) :-
    memberchk(tray(Table), S), memberchk(waiter(X, Y), S), memberchk(stands(Table, X, Y), S).

delta(S, walk(Heading), Next) :-
    (   maybe(0.1)
    ->  Next = S
    ;   selectchk(waiter(X, Y), S, Rest), heading(Heading, DX, DY), U is X + DX, V is Y + DY,
        Next = [waiter(U, V)|Rest]
    ).
delta(S, fetch(Table), [tray(Table)|Rest]) :- selectchk(ordered(Table), S, Rest).
delta(S, serve, Rest) :- selectchk(tray(_), S, Rest).

goal(S) :- \+ memberchk(ordered(_), S), \+ memberchk(tray(_), S).

reward(_, Action, _, Reward) :- ( Action == serve -> Reward = 10 ; Reward = -1 ).

% Take a shortest way, and leave the furthest table to the end, since no way back is needed from there.
script(hand, S, Actions, Action) :-
    findall(Steps-One, (member(One, Actions), steps_left(One, S, Steps)), Ranked),
    keysort(Ranked, [_-Action|_]).

steps_left(serve, _, -1000).
steps_left(fetch(Table), S, Rank) :-
    memberchk(waiter(X, Y), S), memberchk(stands(Table, U, V), S), Rank is abs(U - X) + abs(V - Y) - 1000.
steps_left(walk(Heading), S, Steps) :-
    memberchk(waiter(X, Y), S), heading(Heading, DX, DY),
    ( memberchk(tray(Table), S) -> memberchk(stands(Table, U, V), S) ; memberchk(hatch(U, V), S) ),
    Steps is abs(U - X - DX) + abs(V - Y - DY).
