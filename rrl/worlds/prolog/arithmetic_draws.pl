:- module(rrl_arithmetic_draws,
          [ list_arithmetic_draws/1     % +Problem
          ]).

/** <module> Lets outcomes.pl list the draws that a problem makes inside arithmetic, such as `X is random(6)`

A function cannot be wrapped. So each predicate with such a draw gets a copy that draws by library(random) instead, with
the same chances. The copy runs only while outcomes are being listed.
*/

:- use_module(library(lists), [member/2]).
:- use_module(library(prolog_wrap), [wrap_predicate/4]).
:- use_module(library(random), []).
:- use_module('../../prolog/clauses').
:- use_module('../../prolog/readable').

:- dynamic copy/1,                      % Module:Head
           surveyed/1.                  % Problem

%!  list_arithmetic_draws(+Problem) is det.

list_arithmetic_draws(Problem) :-
    (   surveyed(Problem)
    ->  true
    ;   assertz(surveyed(Problem)),
        findall(Head, ( own_head(Problem, Head), is_plain(Head), \+ \+ draws(Head) ), Heads),
        forall(member(Head, Heads), add_copy(Head))
    ).

is_plain(Head) :-
    has_readable_clauses(Head),
    \+ predicate_property(Head, number_of_rules(0)),
    \+ ( member(Property, [dynamic, multifile, tabled, transparent, ssu]), predicate_property(Head, Property) ).

draws(Head) :-
    readable_clause(Head, Body),
    rewritten(Body, Listed),
    Listed \== Body.

add_copy(Module:Head) :-
    forall(( readable_clause(Module:Head, Body), rewritten(Body, Listed) ), assertz((copy(Module:Head) :- Module:Listed))),
    wrap_predicate(Module:Head, rrl_draws, Plain,
                   ( nb_current('$rrl_draws', draws(_, _, _)) -> rrl_arithmetic_draws:copy(Module:Head) ; Plain )).

% Arithmetic goals are found at any depth, since they may be arguments of findall/3 and the like.
rewritten(Term, Listed) :-
    (   \+ compound(Term)
    ->  Listed = Term
    ;   below(Term, Bound)
    ->  Listed = rrl_arithmetic_draws:float_below(Bound)
    ;   compound_name_arity(Term, Name, 2),
        memberchk(Name, [is, <, >, =<, >=, =:=, =\=])
    ->  whole_draws(Term, Rest, Listed, Rest)
    ;   compound_name_arguments(Term, Name, Arguments),
        all_rewritten(Arguments, Parts),
        compound_name_arguments(Listed, Name, Parts)
    ).

all_rewritten([], []).
all_rewritten([Term|Terms], [Listed|Rest]) :-
    rewritten(Term, Listed),
    all_rewritten(Terms, Rest).

below(Goal, Bound) :-
    ( Goal = (Float < Bound) ; Goal = (Float =< Bound) ; Goal = (Bound > Float) ; Goal = (Bound >= Float) ),
    Float == random_float,
    !.

% whole_draws(+Term, -Plain, -Goal, ?Then): Goal makes the draws of Term, which leaves Plain, and then calls Then.
whole_draws(Term, Plain, Goal, Then) :-
    (   \+ compound(Term)
    ->  Plain = Term,
        Goal = Then
    ;   Term = random(Bound)
    ->  Goal = ( rrl_arithmetic_draws:whole_below(Bound, Plain), Then )
    ;   compound_name_arguments(Term, Name, Arguments),
        all_whole_draws(Arguments, Parts, Goal, Then),
        compound_name_arguments(Plain, Name, Parts)
    ).

all_whole_draws([], [], Then, Then).
all_whole_draws([Term|Terms], [Plain|Rest], Goal, Then) :-
    whole_draws(Term, Plain, Goal, Next),
    all_whole_draws(Terms, Rest, Next, Then).

whole_below(Expression, Number) :-
    Bound is Expression,
    random:random(0, Bound, Number).

float_below(Expression) :-
    Chance is max(0.0, min(1.0, float(Expression))),
    random:maybe(Chance).
