/*  What a tree may ask about blocks. No test knows the goal. */

%!  on(?Block, ?Below, +Example) is nondet.
%!  onfloor(?Block, +Example) is nondet.
%!  clear(?Block, +Example) is nondet.
%
%   True if Block rests on Below, rests on the floor, or has nothing on it.

on(Block, Below, E) :-
    member(on(Block, Below), E).

onfloor(Block, E) :-
    member(on(Block, floor), E).

clear(Block, E) :-
    member(clear(Block), E).

%!  above(?Block, ?Below, +Example) is nondet.
%
%   True if Below is the floor, or a lower block of the same tower.

above(Block, Below, E) :-
    on(Block, Below, E).
above(Block, Below, E) :-
    on(Block, Between, E),
    above(Between, Below, E).

%!  higher(?Block, ?Other, +Example) is nondet.
%
%   True if Block is further from the floor than Other, in whichever tower.

higher(Block, Other, E) :-
    height(Other, Low, E),
    height(Block, High, E),
    High > Low.

height(floor, 0, _).
height(Block, Height, E) :-
    on(Block, _, E),
    aggregate_all(count, above(Block, _, E), Height).

%!  equal(+X, +Y, +Example) is semidet.
%
%   True if X and Y are the same block, or both the floor.

equal(X, Y, _) :-
    X = Y.
