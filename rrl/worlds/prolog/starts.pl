:- module(rrl_starts,
          [ draw_start/3,               % +World, +MaxSize, -State
            state_size/3,               % +World, +State, -Size
            turn_order/3,               % +First, +Teams, -Order
            is_named/2                  % +Term, ?Name
          ]).

/** <module> Where episodes start
*/

:- set_prolog_flag(optimise, true).
:- use_module('../../prolog/chance').
:- use_module('../../prolog/engine').
:- use_module(interface).

:- dynamic start/3,                     % Module, Rank, State: from the file, smallest first
           starts_within/3.             % Module, Size, Count: largest size first

%!  checked_starts(+World, +File, +Lines, -States) is det.
%
%   True if States are the starts in Lines, which are Line-State pairs from File.

checked_starts(World, File, Lines, States) :-
    findall(State,
            ( member(Line-Given, Lines), must_be_start(World, Given, File:Line), with_goal(World, Given, State) ),
            States).

add_starts(World, States, Sizes) :-
    arg(1, World, M),
    findall(Size-State, ( member(State, States), state_size(World, State, Size) ), Pairs),
    keysort(Pairs, Sorted),
    forall(nth1(Rank, Sorted, Size-State),
           ( assertz(start(M, Rank, State)),
             retractall(starts_within(M, Size, _)),
             asserta(starts_within(M, Size, Rank))
           )),
    findall(Size, member(Size-_, Sorted), Sizes).

sample_sizes(_Module, World, Seed, Count, Sizes) :-
    Sample = ( between(1, Count, _), generated(World, State), state_size(World, State, Size) ),
    drawing_from(seed(Seed), findall(Size, Sample, All)),
    msort(All, Sizes).

%!  goal_in_start(+Module, +World, -Fact) is semidet.
%
%   True if one of a few starts of a lone agent has goal(Fact). Where the problem pays its own rewards, that may be a mere
%   label, so the start must also hold a fact of the same name.

goal_in_start(M, solo(M), Fact) :-
    drawing_from(seed(0), findall(Wanted, once(drawn_goal(M, Wanted)), [Fact])).

drawn_goal(M, Fact) :-
    between(1, 20, _),
    draw_start(solo(M), inf, State),
    member(goal(Fact), State),
    callable(Fact),
    (   ( has(M, reward) ; has(M, r) )
    ->  functor(Fact, Name, Arity),
        functor(Like, Name, Arity),
        memberchk(Like, State)
    ;   true
    ).

%!  draw_start(+World, +MaxSize, -State) is det.
%
%   State is a random start, of at most MaxSize facts if one can be found.

draw_start(World, MaxSize, State) :-
    arg(1, World, M),
    (   starts_within(M, Size, Count),
        Size =< MaxSize
    ->  Rank is 1 + random(Count),
        once(start(M, Rank, State))
    ;   between(1, 100, Attempt),
        generated(World, State),
        state_size(World, State, Size),
        ( Size =< MaxSize ; Attempt == 100 )
    ->  true
    ).

generated(World, State) :-
    initial_state(World, Bare),
    with_goal(World, Bare, State).

with_goal(World, State, Start) :-
    arg(1, World, M),
    (   has(M, goal_fact(Goal))
    ->  (   World = solo(_)
        ->  add_goal(Goal, State, Start)
        ;   findall(Whole, ( member(View, State), add_goal(Goal, View, Whole) ), Start)
        )
    ;   Start = State
    ).

add_goal(Goal, Facts, Whole) :-
    (   memberchk(goal(_), Facts)
    ->  Whole = Facts
    ;   append(Facts, [goal(Goal)], Whole)
    ).

%!  state_size(+World, +State, -Size) is det.
%
%   True if State has Size facts, over all its agents.

state_size(solo(_), State, Size) :-
    length(State, Size).
state_size(teams(_, _, _), State, Size) :-
    append(State, Facts),
    length(Facts, Size).

%!  turn_order(+First, +Teams, -Order) is det.
%
%   True if the Teams take turns in Order, from the one that is named First, or from a `random` one.

turn_order(First, Teams, Order) :-
    (   First == random
    ->  random_member(Team, Teams)
    ;   member(Team, Teams),
        is_named(Team, First)
    ->  true
    ;   reject(none, "teams.first is ~q, but the teams are ~q", [First, Teams])
    ),
    once(append(Before, [Team|After], Teams)),
    append([Team|After], Before, Order).

%!  is_named(+Term, ?Name) is semidet.
%
%   A config gives names as text, and a team may be a number or a compound.

is_named(Term, Name) :-
    format(atom(Name), "~w", [Term]).
