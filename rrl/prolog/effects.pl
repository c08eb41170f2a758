:- module(rrl_effects, []).

/** <module> What a test's answers depend on, besides its arguments

Goals are followed through the problem's clauses, and nothing is run. An Effect is one of those of
library_effects.pl, or:

  - unknown: it calls a goal that is only known when it runs;
  - tabled: it calls a tabled predicate.
*/

:- use_module(library(lists), [member/2]).
:- use_module(clauses).
:- use_module(database).
:- use_module(knowledge).
:- use_module(library_effects).
:- use_module(own_modules).
:- use_module(readable).

:- dynamic changes/3.                   % Problem, Store, By: world or test

%!  survey(+Problem, +Hooks, +Tests, -Recorded) is det.
%
%   Notes what changes as the problem is played. Hooks and Tests are Name/Arity terms. Recorded is true if the hooks
%   change something that the tests read, so that examples must hold it.

survey(Problem, Hooks, Tests, Recorded) :-
    trie_new(Seen),
    effects_of_all(Problem, Tests, Seen, OfTests),
    % What the tests have reached is passed over, so their own scratch state is not taken for the world's.
    effects_of_all(Problem, Hooks, Seen, OfHooks),
    % A helper that both use counts for the world too, unless it only adds facts, as one that fills a cache does.
    trie_new(Unseen),
    effects_of_all(Problem, Hooks, Unseen, WithShared),
    forall(member(overwrites(Store), WithShared), assertz(changes(Problem, Store, world))),
    note_changes(Problem, OfTests, test),
    note_changes(Problem, OfHooks, world),
    forall(( reads(OfTests, Store), changes(Problem, Store, world) ), watch(Problem, Store)),
    forall(memberchk(tabled, OfTests), watch_tables(Problem)),
    (   is_watched(Problem)
    ->  Recorded = true
    ;   Recorded = false
    ).

%!  remembers(+Problem, +Hooks, -True) is semidet.
%
%   True if the facts of a state are not all of it: the Hooks change something that they or the tests read.

remembers(Problem, Hooks, true) :-
    (   is_watched(Problem)
    ->  true
    ;   trie_new(Seen),
        effects_of_all(Problem, Hooks, Seen, Effects),
        member(writes(Store), Effects),
        memberchk(reads(Store), Effects)
    ->  true
    ).

effects_of_all(Problem, Indicators, Seen, Effects) :-
    findall(Head, ( member(Name/Arity, Indicators), defines(Problem, Name, Arity), functor(Head, Name, Arity) ), Heads),
    effects(Problem, Heads, Seen, Effects).

note_changes(Problem, Effects, By) :-
    forall(( member(writes(Store), Effects)
           ; By == world, memberchk(unknown, Effects), written_anywhere(Problem, Store)
           ),
           assertz(changes(Problem, Store, By))).

% An unknown goal can be any that the problem spells out, even as data.
written_anywhere(Problem, Store) :-
    own_head(Problem, Module:Head),
    readable_clause(Module:Head, Body),
    part_of(Head-Body, Goal),
    store_effect(Goal, Module, writes(Store)).

reads(Effects, Store) :-
    member(Effect, Effects),
    (   Effect = reads(Store)
    ;   Effect == unknown
    ;   Effect == computes,
        Store = setting(Flag),
        arithmetic_flag(Flag, _)
    ).

%!  steadiness(+Problem, +Ground, -Steadiness) is det.
%
%   Steadiness is the first of these that holds of the goal: random; acting, if it changes something or reads what a
%   test changes; unknown; changing, if it reads what the world changes; steady.

steadiness(Problem, Ground, Steadiness) :-
    fresh_variables(Ground, Goal),
    trie_new(Seen),
    effects(Problem, [Goal], Seen, Effects),
    note_changes(Problem, Effects, test),
    (   memberchk(draws, Effects)
    ->  Steadiness = random
    ;   ( memberchk(unsure, Effects) ; reads(Effects, Store), changes(Problem, Store, test) )
    ->  Steadiness = acting
    ;   memberchk(unknown, Effects)
    ->  Steadiness = unknown
    ;   reads(Effects, Store),
        changes(Problem, Store, world)
    ->  Steadiness = changing
    ;   Steadiness = steady
    ).

effects(Problem, Goals, Seen, Effects) :-
    findall(Effect, ( member(Goal, Goals), effect(Goal, Problem, Seen, Effect) ), All),
    sort(All, Effects).

%!  effect(+Goal, +Module, +Seen, -Effect) is nondet.
%
%   True if Goal may have Effect. The trie Seen holds the calls that have been followed already.

effect(Goal, Module, _, unknown) :-
    ( var(Goal) ; var(Module) ),
    !.
effect(Module:Goal, _, Seen, Effect) :-
    !,
    effect(Goal, Module, Seen, Effect).
effect((First, Second), Module, Seen, Effect) :-
    !,
    ( effect(First, Module, Seen, Effect) ; effect(Second, Module, Seen, Effect) ).
effect(Goal, Module, Seen, Effect) :-
    callable(Goal),
    predicate_property(Module:Goal, implementation_module(Home)),
    (   own_module(_, _, Home)
    ->  outline(Goal, Outline),
        trie_insert(Seen, Home:Outline),
        own_effect(Outline, Home, Seen, Effect)
    ;   (   library_effect(Goal, Home, Module, Effect)
        ;   called(Goal, Home, Module, Called),
            effect(Called, Module, Seen, Effect)
        )
    ).

own_effect(Goal, Module, _, reads(Store)) :-
    \+ predicate_property(Module:Goal, defined),        % an assert may yet make it
    !,
    predicate_store(Goal, Module, Store).
own_effect(Goal, Module, _, reads(Store)) :-
    predicate_property(Module:Goal, dynamic),
    predicate_store(Goal, Module, Store).
own_effect(Goal, Module, _, tabled) :-
    predicate_property(Module:Goal, tabled).
own_effect(Goal, Module, Seen, Effect) :-
    (   has_readable_clauses(Module:Goal)
    ->  \+ predicate_property(Module:Goal, number_of_rules(0)),
        readable_clause(Module:Goal, Body),
        effect(Body, Module, Seen, Effect)
    ;   Effect = unsure
    ).

% The goal with only the names of its arguments. That is enough to follow a goal that is passed on, and there are
% only so many outlines.
outline(Goal, Outline) :-
    (   compound(Goal)
    ->  compound_name_arguments(Goal, Name, Arguments),
        findall(Top, ( member(Argument, Arguments), top(Argument, Top) ), Tops),
        compound_name_arguments(Outline, Name, Tops)
    ;   Outline = Goal
    ).

top(Term, Top) :-
    (   atom(Term)
    ->  Top = Term
    ;   compound(Term)
    ->  compound_name_arity(Term, Name, Arity),
        compound_name_arity(Top, Name, Arity)
    ;   true
    ).
