:- module(rrl_chance,
          [ drawing_from/2,             % +Source, :Goal
            seed_draws/3,               % +Owner, +Seed, -True
            draw_for/1,                 % +Owner
            forget_draws/1,             % +Owner
            begin_own_seed/0,
            end_own_seed/0
          ]).

/** <module> The random generator, which rrl's seed governs

Each paused episode is the Owner of a sequence of draws. So is each problem, for what it draws outside episodes.
*/

:- dynamic interrupted/1,               % State: of the generator, before the problem seeded it
           waiting/2.                   % Owner, Source: for set_random/1

:- meta_predicate drawing_from(+, 0).

%!  drawing_from(+Source, :Goal) is semidet.
%
%   Calls Goal once with the generator at Source, a seed(Seed) or a state(State). No other draw is affected.

drawing_from(Source, Goal) :-
    random_property(state(Outside)),
    setup_call_cleanup(set_random(Source), once(Goal), ( retractall(interrupted(_)), set_random(state(Outside)) )).

%!  seed_draws(+Owner, +Seed, -True) is det.
%
%   Gives Owner a sequence of draws. Seeding takes longer than many steps, so it waits for draw_for/1.

seed_draws(Owner, Seed, true) :-
    forget_draws(Owner),
    assertz(waiting(Owner, seed(Seed))).

%!  draw_for(+Owner) is det.
%
%   Makes the generator go on with Owner's sequence.

draw_for(Owner) :-
    get_flag('$rrl_drawing', Other),
    (   Other == Owner
    ->  true
    ;   end_own_seed,
        forall(( Other \== 0, random_property(state(State)) ), assertz(waiting(Other, state(State)))),
        forall(retract(waiting(Owner, Source)), set_random(Source)),
        set_flag('$rrl_drawing', Owner)
    ).

%!  forget_draws(+Owner) is det.

forget_draws(Owner) :-
    end_own_seed,
    (   get_flag('$rrl_drawing', Owner)
    ->  set_flag('$rrl_drawing', 0)
    ;   true
    ),
    retractall(waiting(Owner, _)).

%!  begin_own_seed is det.
%
%   Notes that the problem is about to seed the generator. That seed holds until end_own_seed/0.

begin_own_seed :-
    (   interrupted(_)
    ->  true
    ;   random_property(state(State)),
        assertz(interrupted(State))
    ).

%!  end_own_seed is det.
%
%   Goes back to rrl's sequence of draws, if the problem has left it.

end_own_seed :-
    (   interrupted(State)
    ->  retractall(interrupted(_)),
        set_random(state(State))
    ;   true
    ).
