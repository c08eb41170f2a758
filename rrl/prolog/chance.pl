:- module(rrl_chance,
          [ drawing_from/2,             % +Source, :Goal
            seed_later/3,               % +Problem, +Seed, -True
            seed_now/1,                 % +Problem
            own_seed/1,                 % :Goal
            end_own_seed/0
          ]).

/** <module> The random generator, which rrl's seed governs
*/

:- dynamic interrupted/1,               % State: of the generator, before the problem seeded it
           unused_seed/2.               % Problem, Seed

:- meta_predicate drawing_from(+, 0), own_seed(0).

%!  drawing_from(+Source, :Goal) is semidet.
%
%   Calls Goal once with the generator at Source, a seed(Seed) or a state(State). No other draw is affected.

drawing_from(Source, Goal) :-
    random_property(state(Outside)),
    setup_call_cleanup(set_random(Source), once(Goal), ( retractall(interrupted(_)), set_random(state(Outside)) )).

%!  seed_later(+Problem, +Seed, -True) is det.
%!  seed_now(+Problem) is det.
%
%   Seed the draws outside episodes. That takes longer than a step, so it waits until something may draw.

seed_later(Problem, Seed, true) :-
    retractall(unused_seed(Problem, _)),
    assertz(unused_seed(Problem, Seed)).

seed_now(Problem) :-
    forall(retract(unused_seed(Problem, Seed)), set_random(seed(Seed))).

%!  own_seed(:Goal) is det.
%
%   Calls the Goal with which a problem seeds the generator. That seed holds until end_own_seed/0.

own_seed(_:Goal) :-
    Goal == set_random(seed(random)),   % rrl's seed stands in for the system's entropy
    !.
own_seed(Goal) :-
    (   interrupted(_)
    ->  true
    ;   random_property(state(State)),
        assertz(interrupted(State))
    ),
    call(Goal).

%!  end_own_seed is det.
%
%   Goes back to rrl's sequence of draws, if the problem has left it.

end_own_seed :-
    (   interrupted(State)
    ->  retractall(interrupted(_)),
        set_random(state(State))
    ;   true
    ).
