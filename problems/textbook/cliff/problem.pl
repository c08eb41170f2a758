% Sutton and Barto's cliff walk, with rare gusts. The start and the goal are the two southern corners of a grid of four
% rows, and the cells between them are the cliff. A step costs 1; a fall costs 100 and ends the episode.
% After 2% of the steps a gust blows the walker one cell south. Without gusts the path along the edge is best;
% with them, it pays to keep a row away.
parameter(width, 12).
parameter(gust, 0.02).

cell(c(X,Y)) :- parameter(width, W), between(1, W, X), between(0, 3, Y).
cliff(c(X,0)) :- parameter(width, W), X > 1, X < W.

offset(north, 0, 1).
offset(south, 0, -1).
offset(east, 1, 0).
offset(west, -1, 0).

neighbour(c(X,Y), Dir, c(X1,Y1)) :- offset(Dir, DX, DY), X1 is X+DX, Y1 is Y+DY, cell(c(X1,Y1)).

initial_state([at(c(1,0)), destination(c(W,0))]) :- parameter(width, W).

pre(S, move(Dir)) :- memberchk(at(C), S), neighbour(C, Dir, _).

delta(S, move(Dir), [at(End)|Rest]) :-
    selectchk(at(From), S, Rest), neighbour(From, Dir, To), parameter(gust, P),
    ( maybe(P), neighbour(To, south, Blown) -> End = Blown ; End = To ).

goal(S) :- memberchk(at(C), S), memberchk(destination(C), S).

failure(S) :- memberchk(at(C), S), cliff(C).

reward(_, _, Next, R) :- ( failure(Next) -> R = -100 ; R = -1 ).

% Tests
leads_to(Dir, To, E) :- member(at(From), E), neighbour(From, Dir, To).
neighbour(From, Dir, To, _) :- neighbour(From, Dir, To).
cliff(C, _) :- cliff(C).
row(c(_,Y), Y, _).
towards(Dir, E) :-
    member(at(c(X,Y)), E), member(destination(c(GX,GY)), E),
    offset(Dir, DX, DY), DX*(GX-X) + DY*(GY-Y) > 0.

% Go east, but north instead if that would end on the cliff or at its edge. In the last column, go south.
script(hand, S, _, move(Dir)) :-
    (   leads_to(east, C, S)
    ->  ( ( cliff(C) ; neighbour(C, south, Below), cliff(Below) ) -> Dir = north ; Dir = east )
    ;   Dir = south
    ).
