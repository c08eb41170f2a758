% Little and Thiebaux's Triangle Tireworld: drive over one-way roads from one corner of a triangle to another.
% Half of all drives end with a flat tyre. A flat tyre at a place without a spare is a dead end.
% The direct side has no spares; the long way, round the other two sides, has one at every place.
parameter(size, 3).             % a side has 2 * size roads

% p(Row, Column): row 0 is the direct side.
side(L) :- parameter(size, N), L is 2*N.
place(p(R,C)) :- side(L), between(0, L, R), Last is L-R, between(0, Last, C).

link(p(R,C), p(R,C1))  :- R mod 2 =:= 0, C1 is C+1.
link(p(R,C), p(R1,C))  :- ( R mod 2 =:= 0 -> true ; C mod 2 =:= 0 ), R1 is R+1.
link(p(R,C), p(R1,C1)) :- ( R mod 2 =:= 1 -> true ; C mod 2 =:= 0 ), R1 is R-1, C1 is C+1.

road(From, To) :- place(From), link(From, To), place(To).

stocked(p(R,C)) :- place(p(R,C)), R > 0, side(L), once(( R mod 2 =:= 1 ; C =:= 0 ; R+C =:= L )).

initial_state([at(p(0,0)), destination(p(0,L))|Spares]) :- side(L), findall(spare(P), stocked(P), Spares).

pre(S, drive(To)) :- \+ memberchk(flat, S), memberchk(at(From), S), road(From, To).
pre(S, change_tyre) :- memberchk(flat, S), memberchk(at(P), S), memberchk(spare(P), S).

delta(S, drive(To), Next) :-
    selectchk(at(_), S, Rest),
    ( maybe(0.5) -> Next = [at(To), flat|Rest] ; Next = [at(To)|Rest] ).
delta(S, change_tyre, Next) :- memberchk(at(P), S), subtract(S, [flat, spare(P)], Next).

goal(S) :- memberchk(at(P), S), memberchk(destination(P), S).

failure(S) :- \+ goal(S), \+ pre(S, _).

% Tests
road(From, To, _) :- road(From, To).

% Drive only to a safe place from which the road goes on to another one.
script(hand, S, Actions, A) :-
    (   A = drive(P), member(A, Actions), memberchk(destination(P), S) -> true
    ;   A = drive(P), member(A, Actions), safe(P, S), road(P, Q), safe(Q, S) -> true
    ;   Actions = [A|_]
    ).
safe(P, S) :- ( memberchk(spare(P), S) -> true ; memberchk(destination(P), S) ).
