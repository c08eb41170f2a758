/*  The report's tests, under the names that its rule lists use.

    They see army counts through army_level/2, which risk.pl and report.pl
    each define. All take the example last.
*/

% Armies: the country's own, its neighbours', at war, and the most it can send.

armies(Level, E) :-
    member(armies(Armies), E),
    army_level(Armies, Level).

enemy(Country, Level, E) :-
    member(enemy(Country, Armies), E),
    army_level(Armies, Level).

ally(Country, Level, E) :-
    member(ally(Country, Armies), E),
    army_level(Armies, Level).

war(Country, Level, E) :-
    member(war(Country, Armies), E),
    army_level(Armies, Level).

max_attack(Level, E) :-
    member(armies(Armies), E),
    Armies > 1,
    Spare is Armies - 1,
    army_level(Spare, Level).

% Numbers of countries. Every country's goal is to have no enemy left.

neighbours(Count, E) :-
    enemies(Enemies, E),
    allies(Allies, E),
    Count is Enemies + Allies.

goal_enemies(0, _).

% Modes and messages.

attackmode(E) :-
    member(mode(war), E).

movemode(E) :-
    member(mode(move), E).

invaded(E) :-
    member(invaded, E).

front(Country, E) :-
    member(front(Country), E).

armyrequest(E) :-
    member(armyrequest, E).

armyrequest(Country, E) :-
    member(armyrequest(Country), E).

% Comparisons. Those of armies have two spellings. Their arguments are
% levels already, so none converts again.

equal(X, Y, _) :-
    X = Y.

gt(X, Y, _) :-
    X > Y.

fequal(X, Y, E) :-
    equal(X, Y, E).

fgt(X, Y, E) :-
    gt(X, Y, E).

aequal(X, Y, E) :-
    equal(X, Y, E).

agt(X, Y, E) :-
    gt(X, Y, E).
