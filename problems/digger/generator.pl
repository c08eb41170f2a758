/*  Random levels: a winding tunnel with side branches, seams of emeralds, and bags.  */

%!  random_level(-Facts) is det.
%
%   True if Facts lay out a new level, with the den in a top corner and the
%   digger on the bottom row. A tunnel joins them.

random_level(Facts) :-
    random_member(DenX, [1, 15]),
    winding(DenX, 1, DiggerX, Main),
    findall(Cell, (between(1, 2, _), branch(Main, Cell)), Branches),
    append(Main, Branches, Dug),
    sort(Dug, Tunnels),
    findall(Emerald, (between(1, 7, _), seam(Tunnels, Emerald)), Seams),
    sort(Seams, Emeralds),
    convlist(random_bag(Tunnels, Emeralds), [2, 4, 6, 8, 10, 12, 14], Bags),
    (   length(Emeralds, Count),
        Count >= 20
    ->  append([[digger(DiggerX, 10, up), den(DenX, 1)], Bags, Emeralds, Tunnels], Facts)
    ;   random_level(Facts)
    ).

% Along a row, then two to four rows down, and so on to the bottom.
winding(X0, Y0, End, Cells) :-
    random_between(2, 14, X),
    random_between(2, 4, Drop),
    Y is min(10, Y0 + Drop),
    findall(Cell, (stretch(X0, Y0, X, Y0, Cell) ; stretch(X, Y0, X, Y, Cell)), Cells, Rest),
    (   Y =:= 10
    ->  End = X,
        Rest = []
    ;   winding(X, Y, End, Rest)
    ).

branch(Main, Cell) :-
    random_member(tunnel(X0, Y0), Main),
    random_member(Direction, [up, down, left, right]),
    direction(Direction, DX, DY),
    random_between(3, 6, Length),
    X is max(1, min(15, X0 + DX*Length)),
    Y is max(1, min(10, Y0 + DY*Length)),
    stretch(X0, Y0, X, Y, Cell).

stretch(X0, Y0, X1, Y1, tunnel(X, Y)) :-
    span(X0, X1, X),
    span(Y0, Y1, Y).

span(From, To, Value) :-
    Low is min(From, To),
    High is max(From, To),
    between(Low, High, Value).

seam(Tunnels, emerald(X, Y)) :-
    random_member(Width-Height, [2-3, 3-2, 3-3, 4-2, 2-4, 5-1, 1-5]),
    Left is 1 + random(16 - Width),
    Top is 1 + random(11 - Height),
    Right is Left + Width - 1,
    Bottom is Top + Height - 1,
    between(Left, Right, X),
    between(Top, Bottom, Y),
    \+ memberchk(tunnel(X, Y), Tunnels).

% Bags keep to even columns, one in each, so they never wall an emerald in.
random_bag(Tunnels, Emeralds, X, bag(X, Y, resting)) :-
    random_permutation([1, 2, 3, 4, 5, 6, 7], Rows),
    member(Y, Rows),
    Below is Y + 1,
    \+ memberchk(tunnel(X, Y), Tunnels),
    \+ memberchk(tunnel(X, Below), Tunnels),
    \+ memberchk(emerald(X, Y), Emeralds),
    !.
