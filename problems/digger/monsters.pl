/*  Monsters come out of the den and chase the digger through the tunnels.  */

%!  chase(+Monsters0, +X, +Y, +Bags, +Tunnels, -Monsters) is det.
%
%   True if each monster has paused, by chance, or taken a step after the digger
%   at X,Y.

chase([], _, _, _, _, []).
chase([Monster0|Monsters0], X, Y, Bags, Tunnels, [Monster|Monsters]) :-
    parameter(monster_speed, Speed),
    (   random_float < Speed
    ->  advance(Monster0, X, Y, Bags, Tunnels, Monster)
    ;   Monster = Monster0
    ),
    chase(Monsters0, X, Y, Bags, Tunnels, Monsters).

% A monster turns back only at a dead end. At a fork it takes the cell nearest
% to the digger, but one time in five any of them.
advance(Monster0, X, Y, Bags, Tunnels, Monster) :-
    Monster0 = monster(_, _, _, Heading),
    onward(Heading, Directions),
    steps(Directions, Monster0, X, Y, Bags, Tunnels, Steps),
    (   Steps = [_|_]
    ->  choose_step(Steps, Monster)
    ;   opposite(Heading, Back),
        steps([Back], Monster0, X, Y, Bags, Tunnels, [_-Turned])
    ->  Monster = Turned
    ;   Monster = Monster0
    ).

onward(up, [up, left, right]).
onward(down, [down, left, right]).
onward(left, [left, up, down]).
onward(right, [right, up, down]).

% Steps pairs the distance to the digger with the monster after each open step.
steps([], _, _, _, _, _, []).
steps([Direction|Directions], Monster, ToX, ToY, Bags, Tunnels, Steps) :-
    Monster = monster(Id, X0, Y0, _),
    (   neighbour(Direction, X0, Y0, X, Y),
        memberchk(tunnel(X, Y), Tunnels),
        \+ memberchk(bag(X, Y, _), Bags)
    ->  Distance is abs(X - ToX) + abs(Y - ToY),
        Steps = [Distance-monster(Id, X, Y, Direction)|Rest]
    ;   Steps = Rest
    ),
    steps(Directions, Monster, ToX, ToY, Bags, Tunnels, Rest).

choose_step([_-Monster], Monster) :-
    !.
choose_step(Steps, Monster) :-
    (   random(5) =:= 0
    ->  random_member(_-Monster, Steps)
    ;   keysort(Steps, [_-Monster|_])
    ).

%!  release(+Den0, -Den, +X, +Y, +Monsters0, -Monsters) is det.
%
%   The den counts six turns down and then lets a monster out, as soon as there
%   is room for one and the digger, at X,Y, is not standing in it.

release(den(DenX, DenY, Waiting0, Delay0), den(DenX, DenY, Waiting, Delay), X, Y, Monsters0, Monsters) :-
    (   Delay0 =< 1,
        Waiting0 > 0,
        parameter(monsters_at_once, Most),
        length(Monsters0, Out),
        Out < Most,
        X-Y \== DenX-DenY
    ->  Monsters = [monster(Waiting0, DenX, DenY, left)|Monsters0],
        Waiting is Waiting0 - 1,
        Delay = 6
    ;   Monsters = Monsters0,
        Waiting = Waiting0,
        Delay is max(1, Delay0 - 1)
    ).
