:- module(rrl_outcomes,
          [ with_listed_draws/1,        % :Goal
            outcomes/5                  % +Parts, ?Template, :Goal, -Outcomes, -Exact
          ]).

/** <module> Every outcome of a goal that draws at random, with its chance

A draw from a few values by library(random) is listed: the goal runs once for each series of values, so even a rare
outcome has its exact chance. Any other draw, such as of a float that is kept, moves the generator, and the goal is then sampled.
*/

:- set_prolog_flag(optimise, true).
:- use_module(library(apply), [foldl/4]).
:- use_module(library(lists), [append/3, member/2, nth0/3, nth0/4]).
:- use_module(library(prolog_wrap), [wrap_predicate/4]).
:- use_module(library(random), []).
:- use_module('../../prolog/chance').

:- meta_predicate with_listed_draws(0), outcomes(+, ?, 0, -, -).

:- dynamic known_generators/2.

most_runs(256).
most_draws(16).                         % in one run; a loop that draws until it is content has no last series

%!  with_listed_draws(:Goal) is semidet.
%
%   Calls Goal once, so that it can use outcomes/5.

with_listed_draws(Goal) :-
    call_cleanup(once(Goal), nb_setval('$rrl_draws', none)).

% listed(?Draw, -Applies, -Options, -Then): Options are N equally likely indices, or maybe(P) for 0 and else 1.
listed(maybe, true, 2, I-(I == 0)).
listed(maybe(P), ( number(P), P >= 0, P =< 1 ), maybe(P), I-(I == 0)).
listed(maybe(K, N), ( integer(K), integer(N), N > 0, between(0, N, K), P is K / float(N) ), maybe(P), I-(I == 0)).
listed(random_between(L, U, X), ( integer(L), integer(U), N is U - L + 1 ), N, I-(X is L + I)).
listed(random(L, U, X), ( integer(L), integer(U), N is U - L ), N, I-(X is L + I)).
listed(random_member(X, List), ( is_list(List), length(List, N) ), N, I-nth0(I, List, X)).
listed(random_select(X, List, Rest), ( is_list(List), length(List, N) ), N, I-nth0(I, List, X, Rest)).

% The wrappers stay, since removing one can crash SWI-Prolog 9.0. Outside a search they only look at a variable.
:- forall(listed(Head, _, _, _),
          wrap_predicate(random:Head, rrl, Plain,
                         ( nb_current('$rrl_draws', Draws), Draws \== none -> rrl_outcomes:draw(Head, Draws, Plain) ; Plain ))).

draw(Head, Draws, Plain) :-
    (   \+ rrl_chance:interrupted(_),   % the problem has set a seed of its own
        arg(2, Draws, Made),
        most_draws(Most),
        length(Made, Count),
        Count < Most,
        listed(Head, Applies, Options, Index-Then),
        Applies,
        choose(Options, Draws, Chosen)
    ->  Index = Chosen,
        Then
    ;   Plain
    ).

% draws(Planned, Made, Chance): the indices still to give; Index-Options of those given, last first; their chance.
choose(maybe(P), Draws, Index) :-
    !,
    (   P =:= 1
    ->  Index = 0
    ;   P =:= 0
    ->  Index = 1
    ;   next_index(2, Draws, Index),
        arg(3, Draws, Before),
        Chance is Before * abs(Index - P),
        nb_setarg(3, Draws, Chance)
    ).
choose(Options, Draws, Index) :-
    most_runs(Most),
    between(1, Most, Options),
    next_index(Options, Draws, Index),
    arg(3, Draws, Before),
    Chance is Before / Options,
    nb_setarg(3, Draws, Chance).

next_index(Options, Draws, Index) :-
    Draws = draws(Planned, Made, _),
    (   Planned = [Index|Later]
    ->  nb_setarg(1, Draws, Later)
    ;   Index = 0
    ),
    nb_setarg(2, Draws, [Index-Options|Made]).

%!  outcomes(+Parts, ?Template, :Goal, -Outcomes, -Exact) is semidet.
%
%   Outcomes has Chance-Template for each run of Goal, which must succeed. Exact is false if they are samples, of
%   which there are a few more than Parts.

outcomes(Parts, Template, Goal, Outcomes, Exact) :-
    random_property(state(Before)),
    most_runs(Most),
    (   listed_runs([], Most, Before, Template, Goal, Outcomes)
    ->  Exact = true
    ;   Exact = false,
        nb_setval('$rrl_draws', none),
        sample_generators(Parts, Generators),
        findall(Chance-Template,
                ( member(Chance-Generator, Generators), set_random(state(Generator)), once(Goal) ),
                Outcomes),
        Outcomes \== []
    ).

listed_runs(Planned, Left, Generator, Template, Goal, [Chance-Outcome|Outcomes]) :-
    nb_setval('$rrl_draws', draws(Planned, [], 1.0)),
    findall(Template, once(Goal), [Outcome]),
    nb_getval('$rrl_draws', draws(_, Made, Chance)),
    random_property(state(Generator)),
    (   next_series(Made, Next)
    ->  Left > 1,
        foldl(times_options, Made, 1, Series),
        most_runs(Most),
        Series =< Most,
        Fewer is Left - 1,
        listed_runs(Next, Fewer, Generator, Template, Goal, Outcomes)
    ;   Outcomes = []
    ).

times_options(_-Options, Before, Product) :-
    Product is Before * Options.

next_series([Index-Options|Earlier], Series) :-
    Next is Index + 1,
    (   Next < Options
    ->  indices(Earlier, [Next], Series)
    ;   next_series(Earlier, Series)
    ).

indices([], Series, Series).
indices([Index-_|Earlier], Later, Series) :-
    indices(Earlier, [Index|Later], Series).

%!  sample_generators(+Parts, -Generators) is det.
%
%   Generators are Chance-State pairs, whose first floats fall one in each of so many Parts of 0..1. Both ends, where
%   rare events are, have finer parts. All goals get the same ones: independent samples would break ties between actions.

sample_generators(Parts, Generators) :-
    known_generators(Parts, Generators),
    !.
sample_generators(Parts, Generators) :-
    findall(Bound,
            (   between(0, Parts, Part),
                Bound is Part / float(Parts)
            ;   member(Thousandths, [1, 5, 10, 20, 30, 970, 980, 990, 995, 999]),
                Bound is Thousandths / 1000.0
            ),
            All),
    sort(All, Bounds),
    drawing_from(seed(0), findall(Generator, generator(Bounds, Generator), Generators)),
    assertz(known_generators(Parts, Generators)).

generator(Bounds, Chance-State) :-
    append(Below, [Low, High|_], Bounds),
    Chance is High - Low,
    length(Below, Part),
    once(( between(1, inf, _),
           random_property(state(State)),
           First is random_float,
           First >= Low,
           First < High,
           % A first whole number comes from other bits than a first float does, so those are spread too.
           drawing_from(state(State), random(8) =:= 3*Part mod 8)
         )).
