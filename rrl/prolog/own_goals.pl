:- module(rrl_own_goals,
          [ notice/1,                   % +Goal
            notice_directive/2,         % +Problem, +Term
            directive/3,                % ?Problem, ?Module, ?Goal
            own_goal/2,                 % +Goal, -Own
            uses_optimise_flag/1        % ?Problem
          ]).

/** <module> The goals in a problem's source that touch what the whole process shares
*/

:- use_module(library(lists), [member/2]).
:- use_module(engine).
:- use_module(isolation).

:- dynamic uses_optimise_flag/1, directive/3.

%!  notice_directive(+Problem, +Term) is det.
%
%   Keeps a Term of the source that is a directive with variables, as a parameter's value may reach those.

notice_directive(Problem, Term) :-
    (   ( Term = (:- Goal) ; Term = (?- Goal) ),
        \+ ground(Goal)
    ->  prolog_load_context(module, Module),
        assertz(directive(Problem, Module, Goal))
    ;   true
    ).

%!  notice(+Goal) is semidet.
%
%   Takes note of a Goal in a problem's source that rrl must allow for.

notice(Goal) :-
    compound_name_arguments(Goal, Name, [First|_]),
    notice(Name, First).

notice(table, _) :- needs_tending.
notice(set_random, _) :- needs_tending.
notice(setrand, _) :- needs_tending.
notice(nb_setval, Key) :- claim_key(Key).
notice(b_setval, Key) :- claim_key(Key).
notice(nb_linkval, Key) :- claim_key(Key).
notice(flag, Key) :- claim_key(Key).
notice(set_flag, Key) :- claim_key(Key).
notice(recorda, Key) :- claim_key(Key).
notice(recordz, Key) :- claim_key(Key).
notice(set_prolog_flag, Flag) :- uses_flag(Flag).
notice(current_prolog_flag, Flag) :- uses_flag(Flag).

needs_tending :-
    active(Problem),
    retractall(rrl_engine:plain_problem(Problem, _)).

uses_flag(Flag) :-
    Flag == optimise,
    active(Problem),
    assertz(uses_optimise_flag(Problem)).

%!  own_goal(+Goal, -Own) is semidet.
%
%   True if Own does what Goal does, for this problem alone. Prolog does not expand a goal within its own expansion.

own_goal(set_prolog_flag(Flag, _), true) :-
    Flag == protect_static_code.        % it would hold for all problems, and can never be turned off
own_goal(set_prolog_flag(Flag, Value), (rrl_isolation:about_to_set(Flag), set_prolog_flag(Flag, Value))).
own_goal(create_prolog_flag(Flag, Value, Options),
         (rrl_isolation:about_to_create(Flag, Value, Options), create_prolog_flag(Flag, Value, Options))).
own_goal(current_prolog_flag(Flag, Value), (current_prolog_flag(Flag, Value), rrl_isolation:is_visible(Flag))).
own_goal(set_random(Option),            % rrl's seed stands in for the system's entropy
         (Option == seed(random) -> true ; rrl_chance:begin_own_seed, set_random(Option))).
own_goal(op(Priority, Type, Names),     % once loading is over, it would declare them in the `user` of all problems
         (rrl_own_goals:runs_in_user(Problem, Names) -> rrl_own_goals:own_operators(Problem, Priority, Type, Names)
         ; op(Priority, Type, Names))).
own_goal(setrand(State), (rrl_chance:begin_own_seed, setrand(State))).
own_goal(Goal, Own) :-
    compound(Goal),
    compound_name_arguments(Goal, Name, [Clause|Rest]),
    on_database(Name, Rest, Effect),
    prolog_load_context(module, Module),
    (   var(Clause)
    ->  Qualified = rrl_own_modules:in_own_module(Module, Name, Clause, Rest),
        Own = (rrl_own_modules:is_qualified(Clause) -> Qualified ; Goal)
    ;   Effect == adds,
        Clause = parameter(Parameter, _)
    ->  Own = (rrl_parameters:is_given(Parameter) -> rrl_parameters:declare(Module, Parameter) ; Goal)
    ).

runs_in_user(Problem, Names) :-
    Names \= _:_,
    '$current_source_module'(user),
    active(Problem).

own_operators(Problem, Priority, Type, Names) :-
    op(Priority, Type, Problem:Names),
    forall(( is_list(Names) -> member(Name, Names) ; Name = Names ), lend_operator(op(Priority, Type, Name))).

on_database(assert, [], adds).
on_database(asserta, [], adds).
on_database(assertz, [], adds).
on_database(retract, [], removes).
on_database(retractall, [], removes).
on_database(clause, [_], reads).
