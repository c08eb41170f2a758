/*  Delivery: a robot carries parcels, one at a time, along a row of rooms.

    Rooms are numbered from 1, and a door joins each to the next. A state holds
    room(Room), robot_in(Room) and, for each parcel, destination(Parcel, Room)
    and either in(Parcel, Room) or carrying(Parcel).
*/

:- use_module(library(aggregate)).
:- use_module(library(error)).
:- use_module(library(lists)).
:- use_module(library(random)).

parameter(rooms, 2-6).
parameter(parcels, 1-4).
parameter(slip, 0.1).
parameter(fumble, 0.1).

%!  initial_state(-State) is det.
%
%   True if State has a random size, and no parcel at its destination.

initial_state(State) :-
    random_size(rooms, 2, Rooms),
    random_size(parcels, 1, Parcels),
    random_between(1, Rooms, Start),
    findall(room(Room), between(1, Rooms, Room), Building),
    findall(Fact, (between(1, Parcels, N), parcel_fact(N, Rooms, Fact)), Load),
    append(Building, Load, Facts),
    sort([robot_in(Start)|Facts], State).

random_size(Name, Smallest, Size) :-
    parameter(Name, Value),
    (   Value = Least-Most
    ->  true
    ;   Least = Value,
        Most = Value
    ),
    must_be(between(Smallest, inf), Least),
    must_be(between(Least, inf), Most),
    random_between(Least, Most, Size).

parcel_fact(N, Rooms, Fact) :-
    atom_concat(p, N, Parcel),
    randseq(2, Rooms, [From, To]),
    member(Fact, [in(Parcel, From), destination(Parcel, To)]).

%!  pre(+State, ?Action) is nondet.

pre(State, move(Room)) :-
    memberchk(robot_in(Here), State),
    member(room(Room), State),
    abs(Room - Here) =:= 1.
pre(State, pick_up(Parcel)) :-
    \+ memberchk(carrying(_), State),
    memberchk(robot_in(Here), State),
    member(in(Parcel, Here), State).
pre(State, put_down(Parcel)) :-
    memberchk(carrying(Parcel), State).

%!  delta(+State, +Action, -Next) is det.
%
%   A moving robot may slip and stay put, or else fumble and leave its parcel
%   behind.

delta(State, move(Room), Next) :-
    (   happens(slip)
    ->  Next = State
    ;   memberchk(carrying(Parcel), State),
        happens(fumble)
    ->  delta(State, put_down(Parcel), Dropped),
        replace(robot_in(_), robot_in(Room), Dropped, Next)
    ;   replace(robot_in(_), robot_in(Room), State, Next)
    ).
delta(State, pick_up(Parcel), Next) :-
    replace(in(Parcel, _), carrying(Parcel), State, Next).
delta(State, put_down(Parcel), Next) :-
    memberchk(robot_in(Here), State),
    replace(carrying(Parcel), in(Parcel, Here), State, Next).

happens(Mishap) :-
    parameter(Mishap, Chance),
    maybe(Chance).

% Sorted, so that equal states are equal terms.
replace(Old, New, State, Next) :-
    selectchk(Old, State, Rest),
    sort([New|Rest], Next).

%!  goal(+State) is semidet.
%
%   True if every parcel is delivered.

goal(State) :-
    forall(member(destination(Parcel, _), State), delivered(Parcel, State)).

%!  score(+State, -Share) is det.
%
%   True if Share of the parcels are delivered.

score(State, Share) :-
    aggregate_all(count, delivered(_, State), Delivered),
    aggregate_all(count, member(destination(_, _), State), Parcels),
    Share is Delivered / Parcels.

%!  delivered(?Parcel, +E) is nondet.
%
%   True if Parcel lies in its destination.

delivered(Parcel, E) :-
    member(destination(Parcel, Room), E),
    member(in(Parcel, Room), E).

%!  waiting(?Parcel, ?Room, +E) is nondet.
%
%   True if Parcel lies in Room, which is not its destination.

waiting(Parcel, Room, E) :-
    member(in(Parcel, Room), E),
    \+ member(destination(Parcel, Room), E).

%!  same_side(+Room, +Other, +E) is semidet.
%
%   True if both rooms are left of the robot, or both right of it.

same_side(Room, Other, E) :-
    member(robot_in(Here), E),
    (Room - Here) * (Other - Here) > 0.

%!  render(+State) is det.
%
%   A line for each room. A parcel is green once delivered; until then it is
%   yellow, and shows its destination.

render(State) :-
    forall(member(room(Room), State), draw_room(Room, State)).

draw_room(Room, State) :-
    format("room ~d |", [Room]),
    forall(member(in(Parcel, Room), State), draw_parcel(Parcel, State)),
    (   memberchk(robot_in(Room), State)
    ->  format(" \e[1;36m[robot\e[0m"),
        forall(member(carrying(Load), State), draw_parcel(Load, State)),
        format("\e[1;36m]\e[0m")
    ;   true
    ),
    nl.

draw_parcel(Parcel, State) :-
    (   delivered(Parcel, State)
    ->  format(" \e[32m~w\e[0m", [Parcel])
    ;   memberchk(destination(Parcel, Room), State),
        format(" \e[33m~w>~d\e[0m", [Parcel, Room])
    ).
