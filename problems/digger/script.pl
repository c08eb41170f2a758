/*  The scripted policy, a yardstick for learnt ones.

    Its search keeps a set of cells in an integer, with bit 16*Y + X for X,Y.
    Bit 16*Y is never on the grid, so a sideways shift cannot wrap round.
*/

%!  script(?Name, +State, +Actions, -Action) is det.
%
%   Shoot a monster in the line of fire; else step away from an adjacent one or
%   from under a falling bag; else take a shortest way to an emerald. Ties
%   between moves are broken at random.

script(script, State, Actions, Action) :-
    memberchk(digger(X, Y, _), State),
    (   member(fire(Direction), Actions),
        monster_in_line(Direction, State)
    ->  Action = fire(Direction)
    ;   in_danger(X, Y, State),
        safest_moves(X, Y, State, Actions, Moves)
    ->  random_member(Action, Moves)
    ;   shortest_moves(X, Y, State, Actions, Moves)
    ->  random_member(Action, Moves)
    ;   Action = wait
    ).

in_danger(X, Y, State) :-
    (   nearest_monster(X, Y, Distance, State),
        Distance =< 1
    ->  true
    ;   bag_over(X, Y, falling, State)
    ).

% Of the moves that are not under a falling bag, those furthest from a monster.
safest_moves(X0, Y0, State, Actions, Moves) :-
    findall(Distance-move(Direction),
            (   member(move(Direction), Actions),
                neighbour(Direction, X0, Y0, X, Y),
                \+ bag_over(X, Y, falling, State),
                nearest_monster(X, Y, Distance, State)
            ),
            Pairs),
    max_member(Greatest-_, Pairs),
    findall(Move, member(Greatest-Move, Pairs), Moves).

% A flood from all the emeralds, round the bags, until it meets a move's target.
shortest_moves(X0, Y0, State, Actions, Moves) :-
    aggregate_all(sum(1 << (16*Y + X)), member(emerald(X, Y), State), Emeralds),
    aggregate_all(sum(1 << (16*Y + X)), member(bag(X, Y, _), State), Bags),
    aggregate_all(sum(0xfffe << (16*Y)), between(1, 10, Y), Grid),
    Open is Grid /\ \ Bags,
    findall(Bit-move(Direction),
            (   member(move(Direction), Actions),
                neighbour(Direction, X0, Y0, X, Y),
                Bit is 16*Y + X
            ),
            Targets),
    flood(Emeralds, Open, Targets, Moves).

flood(Reached, Open, Targets, Moves) :-
    findall(Move, (member(Bit-Move, Targets), getbit(Reached, Bit) =:= 1), Found),
    (   Found \== []
    ->  Moves = Found
    ;   Wider is Open /\ (Reached \/ (Reached << 1) \/ (Reached >> 1) \/ (Reached << 16) \/ (Reached >> 16)),
        Wider =\= Reached,
        flood(Wider, Open, Targets, Moves)
    ).
