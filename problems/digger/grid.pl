/*  The geometry of the 15 by 10 grid.  */

%!  direction(?Direction, ?DX, ?DY) is nondet.

direction(up, 0, -1).
direction(down, 0, 1).
direction(left, -1, 0).
direction(right, 1, 0).

%!  opposite(?Direction, ?Reverse) is nondet.

opposite(up, down).
opposite(down, up).
opposite(left, right).
opposite(right, left).

%!  neighbour(?Direction, +X0, +Y0, -X, -Y) is nondet.
%
%   True if X,Y is on the grid, one step from X0,Y0 in Direction.

neighbour(Direction, X0, Y0, X, Y) :-
    direction(Direction, DX, DY),
    X is X0 + DX,
    Y is Y0 + DY,
    X >= 1,
    X =< 15,
    Y >= 1,
    Y =< 10.
