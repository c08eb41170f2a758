:- module(rrl_cluster_draws, []).

/** <module> A sample of this Prolog's random numbers
*/

:- use_module(library(random)).

%!  draws(+Seed, -Draws) is det.

draws(Seed, [Small, Large, Float, Order]) :-
    set_random(seed(Seed)),
    random_between(1, 1000, Small),
    Large is random(1 << 40),
    Float is random_float,
    numlist(1, 20, Numbers),
    random_permutation(Numbers, Order).
