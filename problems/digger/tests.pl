/*  Tests of the state and the action.

    The target is the cell in which the action leaves the digger. Distances are
    steps across plus steps down, whatever lies between.
*/

%!  target(-X, -Y, +E) is det.

target(X, Y, E) :-
    member(digger(X0, Y0, _), E),
    (   member(action(move(Direction)), E)
    ->  neighbour(Direction, X0, Y0, X, Y)
    ;   X = X0,
        Y = Y0
    ).

%!  target_holds(?Content, +E) is nondet.
%
%   True if the target has Content: emerald, gold, monster, tunnel or earth.

target_holds(Content, E) :-
    target(X, Y, E),
    content(Content, X, Y, E).

content(emerald, X, Y, E) :-
    member(emerald(X, Y), E).
content(gold, X, Y, E) :-
    member(gold(X, Y), E).
content(monster, X, Y, E) :-
    member(monster(_, X, Y, _), E).
content(tunnel, X, Y, E) :-
    member(tunnel(X, Y), E).
content(earth, X, Y, E) :-
    \+ member(tunnel(X, Y), E).

%!  monster_distance(-N, +E) is det.
%!  emerald_distance(-N, +E) is semidet.
%!  gold_distance(-N, +E) is semidet.
%
%   True if the nearest one is N from the target. With no monster, N is 25,
%   which is further than any cell.

monster_distance(N, E) :-
    target(X, Y, E),
    nearest_monster(X, Y, N, E).

nearest_monster(X, Y, N, E) :-
    (   member(monster(_, _, _, _), E)
    ->  aggregate_all(min(D), (member(monster(_, MX, MY, _), E), D is abs(MX - X) + abs(MY - Y)), N)
    ;   N = 25
    ).

emerald_distance(N, E) :-
    target(X, Y, E),
    aggregate_all(min(D), (member(emerald(EX, EY), E), D is abs(EX - X) + abs(EY - Y)), N).

gold_distance(N, E) :-
    target(X, Y, E),
    aggregate_all(min(D), (member(gold(GX, GY), E), D is abs(GX - X) + abs(GY - Y)), N).

%!  monster_adjacent(+E) is semidet.
%
%   True if a monster is in the target or next to it.

monster_adjacent(E) :-
    monster_distance(N, E),
    N =< 1.

%!  monster_in_line(?Direction, +E) is nondet.
%!  monster_range(?Direction, -N, +E) is nondet.
%
%   True if a shot in Direction would hit a monster, N cells from the digger.

monster_in_line(Direction, E) :-
    line_of_fire(Direction, _, _, E).

monster_range(Direction, N, E) :-
    line_of_fire(Direction, _, N, E).

line_of_fire(Direction, Id, N, E) :-
    memberchk(digger(X0, Y0, _), E),
    direction(Direction, _, _),
    first_monster(Direction, X0, Y0, Id, N, E).

first_monster(Direction, X0, Y0, Id, N, E) :-
    neighbour(Direction, X0, Y0, X, Y),
    (   memberchk(monster(Hit, X, Y, _), E)
    ->  Id = Hit,
        N = 1
    ;   memberchk(tunnel(X, Y), E),
        \+ memberchk(bag(X, Y, _), E),
        first_monster(Direction, X, Y, Id, Rest, E),
        N is Rest + 1
    ).

%!  bag_above(?Status, +E) is semidet.
%
%   True if a bag with Status is over the target, with only tunnel between.

bag_above(Status, E) :-
    target(X, Y, E),
    bag_over(X, Y, Status, E).

bag_over(X, Y, Status, E) :-
    Above is Y - 1,
    (   memberchk(bag(X, Above, Found), E)
    ->  Status = Found
    ;   memberchk(tunnel(X, Above), E),
        bag_over(X, Above, Status, E)
    ).

%!  free_neighbours(-N, +E) is det.
%
%   True if N cells next to the target hold neither a bag nor a monster.

free_neighbours(N, E) :-
    target(X, Y, E),
    aggregate_all(count, free_neighbour(X, Y, E), N).

free_neighbour(X0, Y0, E) :-
    neighbour(_, X0, Y0, X, Y),
    \+ member(bag(X, Y, _), E),
    \+ member(monster(_, X, Y, _), E).

%!  turns_back(+E) is semidet.
%
%   True if the action undoes the digger's last move.

turns_back(E) :-
    member(action(move(Direction)), E),
    member(digger(_, _, Heading), E),
    opposite(Heading, Direction).

%!  gun_ready(+E) is semidet.
%!  recharge_left(-Turns, +E) is det.

gun_ready(E) :-
    member(gun(0), E).

recharge_left(Turns, E) :-
    member(gun(Turns), E).

%!  emerald_count(-N, +E) is det.
%!  gold_count(-N, +E) is det.
%!  bag_count(-N, +E) is det.
%!  monster_count(-N, +E) is det.
%!  den_count(-N, +E) is det.
%
%   True if the level has N of them; the last counts monsters yet to come out.

emerald_count(N, E) :-
    aggregate_all(count, member(emerald(_, _), E), N).

gold_count(N, E) :-
    aggregate_all(count, member(gold(_, _), E), N).

bag_count(N, E) :-
    aggregate_all(count, member(bag(_, _, _), E), N).

monster_count(N, E) :-
    aggregate_all(count, member(monster(_, _, _, _), E), N).

den_count(N, E) :-
    member(den(_, _, N, _), E).
