/*  Digger, turn by turn: collect every emerald, and stay alive.

    A cell is X,Y: X runs from 1 to 15 rightwards, Y from 1 to 10 downwards. A
    state holds

      digger(X, Y, Heading)       Heading is the direction of its last move
      gun(Turns)                  turns until the gun is ready; 0 if it is
      den(X, Y, Monsters, Turns)  monsters yet to come out, and turns to the next
      points(Points)
      monster(Id, X, Y, Heading)
      bag(X, Y, Status)           Status is resting or falling
      gold(X, Y)
      emerald(X, Y)
      tunnel(X, Y)                every other cell is earth
      game(over)                  once the digger is dead

    A turn takes the state apart into lists of one kind of fact, so that its
    look-ups are short.
*/

:- use_module(library(aggregate)).
:- use_module(library(apply)).
:- use_module(library(error)).
:- use_module(library(lists)).
:- use_module(library(random)).

parameter(level, random).
parameter(monsters, 5).
parameter(monsters_at_once, 2).
parameter(monster_speed, 0.5).
parameter(recharge, 8).

:- include(grid).
:- include(levels).
:- include(generator).
:- include(monsters).
:- include(tests).
:- include(script).
:- include(render).

%!  worth(?Event, ?Points) is nondet.

worth(emerald, 25).
worth(monster, 50).
worth(gold, 100).
worth(level, 250).

%!  initial_state(-State) is det.

initial_state(State) :-
    parameter(level, Level),
    level_facts(Level, Facts),
    level_state(Facts, State).

level_state(Facts0, [gun(0), den(X, Y, Monsters, 1), points(0)|Facts]) :-
    parameter(monsters, Monsters),
    selectchk(den(X, Y), Facts0, Facts).

%!  pre(+State, ?Action) is nondet.
%
%   True if Action is legal. Bags block the way, and a shot needs a tunnel.

pre(State, Action) :-
    memberchk(digger(X0, Y0, _), State),
    (   Action = move(Direction),
        neighbour(Direction, X0, Y0, X, Y),
        \+ memberchk(bag(X, Y, _), State)
    ;   Action = fire(Direction),
        memberchk(gun(Turns), State),
        Turns =:= 0,
        neighbour(Direction, X0, Y0, X, Y),
        memberchk(tunnel(X, Y), State)
    ;   Action = wait
    ).

%!  goal(+State) is semidet.
%
%   True if no emerald is left.

goal(State) :-
    \+ memberchk(emerald(_, _), State).

%!  failure(+State) is semidet.
%
%   True if a monster or a bag has killed the digger.

failure(State) :-
    memberchk(game(over), State).

%!  reward(+State, +Action, +Next, -Reward) is det.
%
%   True if the turn earned Reward points.

reward(State, _, Next, Reward) :-
    memberchk(points(Before), State),
    memberchk(points(After), Next),
    Reward is After - Before.

%!  delta(+State, +Action, -Next) is det.
%
%   True if Next follows a turn: the digger acts, the bags fall and the monsters
%   move. The last emerald ends the level before anything else happens.

delta(State, Action, Next) :-
    memberchk(digger(X0, Y0, Heading0), State),
    memberchk(gun(Gun0), State),
    memberchk(den(DenX, DenY, Waiting, Delay), State),
    memberchk(points(Points0), State),
    Den0 = den(DenX, DenY, Waiting, Delay),
    by_kind(State, Monsters0, Bags0, Loot0, Tunnels0),
    walk(Action, digger(X0, Y0, Heading0), Digger),
    Digger = digger(X, Y, _),
    dig(X, Y, Tunnels0, Tunnels1),
    collect(X, Y, Loot0, Loot1, Found),
    shoot(Action, State, Gun0, Gun, Monsters0, Monsters1),
    (   \+ memberchk(emerald(_, _), Loot1)
    ->  worth(level, Bonus),
        Points is Points0 + Found + Bonus,
        append([Monsters1, Bags0, Loot1, Tunnels1], Facts),
        Next = [Digger, gun(Gun), Den0, points(Points)|Facts]
    ;   fall(Bags0, Bags, Loot1, Loot, Tunnels1, Tunnels),
        survivors(Monsters1, Bags, Monsters2),
        bounty(Monsters0, Monsters2, Bounty),
        Points is Points0 + Found + Bounty,
        chase(Monsters2, X, Y, Bags, Tunnels, Monsters3),
        release(Den0, Den, X, Y, Monsters3, Monsters),
        append([Monsters, Bags, Loot], Movable),
        append(Movable, Tunnels, Facts),
        Alive = [Digger, gun(Gun), Den, points(Points)|Facts],
        (   killed(X, Y, Monsters1, Bags, Monsters)
        ->  Next = [game(over)|Alive]
        ;   Next = Alive
        )
    ).

%!  by_kind(+Facts, -Monsters, -Bags, -Loot, -Tunnels) is det.
%
%   True if the lists hold those of Facts, in order. Loot is emeralds and gold.

by_kind([], [], [], [], []).
by_kind([Fact|Facts], Monsters, Bags, Loot, Tunnels) :-
    (   Fact = tunnel(_, _)
    ->  Tunnels = [Fact|Rest],
        by_kind(Facts, Monsters, Bags, Loot, Rest)
    ;   ( Fact = emerald(_, _) ; Fact = gold(_, _) )
    ->  Loot = [Fact|Rest],
        by_kind(Facts, Monsters, Bags, Rest, Tunnels)
    ;   Fact = bag(_, _, _)
    ->  Bags = [Fact|Rest],
        by_kind(Facts, Monsters, Rest, Loot, Tunnels)
    ;   Fact = monster(_, _, _, _)
    ->  Monsters = [Fact|Rest],
        by_kind(Facts, Rest, Bags, Loot, Tunnels)
    ;   by_kind(Facts, Monsters, Bags, Loot, Tunnels)
    ).

walk(move(Direction), digger(X0, Y0, _), digger(X, Y, Direction)) :-
    !,
    neighbour(Direction, X0, Y0, X, Y).
walk(_, Digger, Digger).

dig(X, Y, Tunnels0, Tunnels) :-
    add_new(tunnel(X, Y), Tunnels0, Tunnels).

add_new(Fact, Facts0, Facts) :-
    (   memberchk(Fact, Facts0)
    ->  Facts = Facts0
    ;   Facts = [Fact|Facts0]
    ).

collect(X, Y, Loot0, Loot, Points) :-
    (   member(Item, [emerald(X, Y), gold(X, Y)]),
        memberchk(Item, Loot0)
    ->  selectchk(Item, Loot0, Loot),
        functor(Item, Kind, _),
        worth(Kind, Points)
    ;   Loot = Loot0,
        Points = 0
    ).

shoot(fire(Direction), State, _, Gun, Monsters0, Monsters) :-
    !,
    parameter(recharge, Gun),
    (   line_of_fire(Direction, Id, _, State)
    ->  selectchk(monster(Id, _, _, _), Monsters0, Monsters)
    ;   Monsters = Monsters0
    ).
shoot(_, _, Gun0, Gun, Monsters, Monsters) :-
    Gun is max(0, Gun0 - 1).

%!  fall(+Bags0, -Bags, +Loot0, -Loot, +Tunnels0, -Tunnels) is det.
%
%   A bag over a tunnel comes loose in one turn, then falls a cell a turn, and
%   bursts into gold when it can fall no further.

fall([], [], Loot, Loot, Tunnels, Tunnels).
fall([bag(X, Y, Status)|Bags0], Bags, Loot0, Loot, Tunnels0, Tunnels) :-
    Below is Y + 1,
    (   memberchk(tunnel(X, Below), Tunnels0)
    ->  Loot1 = Loot0,
        (   Status == resting
        ->  Bags = [bag(X, Y, falling)|Rest],
            Tunnels1 = Tunnels0
        ;   Bags = [bag(X, Below, falling)|Rest],
            dig(X, Y, Tunnels0, Tunnels1)
        )
    ;   Tunnels1 = Tunnels0,
        (   Status == resting
        ->  Bags = [bag(X, Y, resting)|Rest],
            Loot1 = Loot0
        ;   Bags = Rest,
            add_new(gold(X, Y), Loot0, Loot1)
        )
    ),
    fall(Bags0, Rest, Loot1, Loot, Tunnels1, Tunnels).

survivors([], _, []).
survivors([Monster|Monsters0], Bags, Monsters) :-
    Monster = monster(_, X, Y, _),
    (   memberchk(bag(X, Y, _), Bags)
    ->  Monsters = Rest
    ;   Monsters = [Monster|Rest]
    ),
    survivors(Monsters0, Bags, Rest).

bounty(Before, After, Points) :-
    length(Before, Were),
    length(After, Are),
    worth(monster, Each),
    Points is Each * (Were - Are).

% Both ends of the monsters' move count, so the digger cannot slip past one.
killed(X, Y, Before, Bags, After) :-
    (   memberchk(monster(_, X, Y, _), Before)
    ;   memberchk(bag(X, Y, _), Bags)
    ;   memberchk(monster(_, X, Y, _), After)
    ),
    !.
