/*  Simple Risk as the report's experiments set it up.

    A single country learns, and its episode ends when it is invaded. The
    tests of vocabulary.pl see army counts as five intervals. Those of
    tests.pl stay exact, so the named policies play as they do in risk.pl.
*/

:- include(game).

%!  army_level(+Armies, -Level) is semidet.
%
%   True if Armies lies in interval number Level: 1, 2, 3, 4 to 10, or more.

army_level(Armies, Level) :-
    (   Armies =< 3
    ->  Level = Armies
    ;   Armies =< 10
    ->  Level = 4
    ;   Level = 5
    ).

%!  action_declarewar(?Country, ?Level, +Example) is semidet.
%
%   True if the action sends armies of interval Level against Country.

action_declarewar(Country, Level, E) :-
    member(action(declarewar(Country, Sent)), E),
    army_level(Sent, Level).

%!  failure(+States, +Id, +Team) is semidet.
%
%   True if country Id has just been conquered.

failure(States, Id, _) :-
    memberchk([a(Id), _, _, _, invaded|_], States).

%!  at_limit(+States, +Team, -Reward) is det.
%
%   Reward runs from -1, for no country, to 1, for the whole board.

at_limit(States, Team, Reward) :-
    score(States, Team, Held),
    length(States, Countries),
    Reward is 2.0*Held/Countries - 1.
