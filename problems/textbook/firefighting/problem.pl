% A variant of Oliehoek's Firefighting: one crew must put out all the fires in a row of houses.
% A turn has two modes. In `move`, each firefighter walks up to two houses. In `work`, each sprays a house within reach,
% which is the one they stand at or one next door, and its fire falls by two levels. Then fires grow and spread.
% Every turn costs the crew the share of the houses that are burning.
parameter(houses, 9).           % there is a firefighter for every three houses

house(H) :- parameter(houses, N), between(1, N, H).
next_door(H, G) :- house(H), member(D, [-1,1]), G is H+D, house(G).
crew_size(K) :- parameter(houses, N), K is max(1, N // 3).

% The world is mode(Mode), at(Firefighter, House) and fire(House, Level), for levels 1..3. Everyone sees all of it.
views(World, Views) :- crew_size(K), findall([a(I), t(crew), me(I)|World], between(1, K, I), Views).
world([View|_], World) :- subtract(View, [a(_), t(_), me(_)], World).

initial_state(Views) :-
    parameter(houses, N), crew_size(K), Burning is (2*N + 2) // 3, randset(Burning, N, Houses),
    findall(fire(H,L), (member(H, Houses), random_between(1, 3, L)), Fires),
    findall(at(I,H), (between(1, K, I), random_between(1, N, H)), Crew),
    append([[mode(move)], Crew, Fires], World), views(World, Views).

pre(_, _, _, pass).
pre([V|_], I, _, walk(To)) :- memberchk(mode(move), V), memberchk(at(I,H), V), next_door(H, To).
pre([V|_], I, _, spray(G)) :- memberchk(mode(work), V), memberchk(at(I,H), V), member(fire(G,_), V), abs(G-H) =< 1.

delta(Views, I, _, A, Next) :- world(Views, World), act(A, I, World, World1), views(World1, Next).

act(pass, _, World, World).
act(walk(To), I, World, [at(I,To)|Rest]) :- selectchk(at(I,_), World, Rest).
act(spray(H), _, World, World1) :-
    selectchk(fire(H,L), World, Rest), L1 is L-2,
    ( L1 > 0 -> World1 = [fire(H,L1)|Rest] ; World1 = Rest ).

endmode(Views, move, _, _, Next) :-
    world(Views, World), selectchk(mode(move), World, Rest), views([mode(work)|Rest], Next).
endmode(Views, work, _, _, Next) :-
    world(Views, World),
    findall(at(I,H), member(at(I,H), World), Crew),
    findall(fire(H,L), (house(H), burns(H, World, L)), Fires),
    append([[mode(move)], Crew, Fires], World1), views(World1, Next).

% burns(House, World, Level): the house's fire in the next turn, if it has one.
burns(H, World, L1) :- memberchk(fire(H,L), World), !, ( maybe(0.5) -> L1 is min(3, L+1) ; L1 = L ).
burns(H, World, 1) :- next_door(H, G), memberchk(fire(G,_), World), maybe(0.4), !.

goal([V|_]) :- \+ memberchk(fire(_,_), V).

% The cost of a turn is split over the crew's actions in `work`.
reward([V|_], _, _, _, [Next|_], crew, R) :-
    memberchk(mode(work), V), parameter(houses, N), crew_size(K),
    aggregate_all(count, member(fire(_,_), Next), Burning), R is -Burning / (N*K).

% Tests
next_door(H, G, _) :- next_door(H, G).
burning(H, E) :- member(fire(H,_), E).
colleague_at(H, E) :- member(me(I), E), member(at(J,H), E), J \== I.
fire_distance(H, D, E) :- aggregate_all(min(X), (member(fire(G,_), E), X is abs(G-H)), D).
nearer_fire(H, E) :-
    member(me(I), E), member(at(I,Here), E), fire_distance(Here, Now, E), fire_distance(H, Then, E), Then < Now.

% Walk towards the nearest fire. Spray a fire that will go out, or else any.
script(hand, V, Actions, A) :-
    (   A = walk(H), member(A, Actions), nearer_fire(H, V) -> true
    ;   A = spray(H), member(A, Actions), memberchk(fire(H,L), V), L =< 2 -> true
    ;   A = spray(_), member(A, Actions) -> true
    ;   A = pass
    ).
