/*  Checks for test_risk_rules.py. Load problems/risk/risk.pl with this file.

    They read a view as an unordered set of facts, and work out from the board
    what it should hold.
*/

%!  check_games(+Board, +Turns) is det.
%
%   Checks every step of random play, starting anew when a game ends. Prints
%   the kinds of action that came up, and `conquest` if there was one.

:- dynamic seen/1.

check_games(Board, Turns) :-
    initial_state(S),
    check_state(Board, S),
    turns(Turns, Board, S),
    forall(seen(Event), writeln(Event)).

turns(0, _, _) :-
    !.
turns(Left, Board, S) :-
    (   goal(S)
    ->  assertion(( winner(S, Winner), length(S, All), score(S, Winner, All) )),
        initial_state(Next)
    ;   random_member([_, t(Team)|_], S),
        turn(Board, Team, S, Next)
    ),
    Left1 is Left - 1,
    turns(Left1, Board, Next).

turn(Board, Team, S0, S) :-
    begin_turn(S0, Team, S1),
    maplist(check_reinforced(Team), S0, S1),
    check_state(Board, S1),
    foldl(step(Board, Team), [1, 2, 3, 4, 5, 6], S1, S2),
    play_out(Board, Team, S2, S3),
    endmode(S3, war, Team, _, S4),
    foldl(step(Board, Team), [1, 2, 3, 4, 5, 6], S4, S5),
    endmode(S5, move, Team, _, S).

play_out(Board, Team, S, Next) :-
    (   holds(S, Id, war(_, _))
    ->  decide(Board, Id, Team, S, S1),
        play_out(Board, Team, S1, Next)
    ;   Next = S
    ).

step(Board, Team, _, S, Next) :-
    findall(Id, holds(S, Id, t(Team)), Ids),
    random_member(Id, Ids),
    decide(Board, Id, Team, S, Next).

decide(Board, Id, Team, S, Next) :-
    findall(Action, pre(S, Id, Team, Action), Actions),
    findall(Action, legal(Board, S, Id, Team, Action), Expected),
    assertion(same_facts(Actions, Expected)),
    random_member(Action, Actions),
    delta(S, Id, Team, Action, Next),
    functor(Action, Kind, _),
    note(Kind),
    assertion(effect(Action, Id, S, Next)),
    assertion(\+ holds(Next, Id, invaded)),
    forall(holds(S, Country, t(Owner)), check_country(Country, Owner, Id, Action, S, Next)),
    check_state(Board, Next).

note(Event) :-
    (   seen(Event)
    ->  true
    ;   assertz(seen(Event))
    ).

holds(S, Id, Fact) :-
    member(View, S),
    memberchk(a(Id), View),
    memberchk(Fact, View).

same_facts(Facts, Others) :-
    msort(Facts, Sorted),
    msort(Others, Sorted).

border(Board, Id, Neighbour) :-
    country(Board, Id, Neighbours),
    member(Neighbour, Neighbours).

hostile(Board, S, Id, Team, Enemy) :-
    border(Board, Id, Enemy),
    \+ holds(S, Enemy, t(Team)).

legal(_, S, Id, _, Action) :-
    holds(S, Id, war(_, _)),
    !,
    member(Action, [attack, retreat]).
legal(_, _, _, _, pass).
legal(Board, S, Id, Team, declarewar(Enemy, Sent)) :-
    holds(S, Id, mode(war)),
    \+ holds(S, _, war(_, _)),
    holds(S, Id, armies(Armies)),
    hostile(Board, S, Id, Team, Enemy),
    between(1, Armies, Sent),
    Sent < Armies.
legal(_, S, Id, _, requestarmy) :-
    holds(S, Id, mode(move)),
    \+ holds(S, Id, armyrequest).
legal(Board, S, Id, Team, movearmy(Ally)) :-
    holds(S, Id, mode(move)),
    \+ holds(S, Id, armies(1)),
    border(Board, Id, Ally),
    holds(S, Ally, t(Team)),
    \+ holds(S, Ally, armies(15)).

effect(pass, Id, S, Next) :-
    (   holds(S, Id, invaded)
    ->  lost(S, Next, 0)
    ;   same_term(S, Next)
    ).
effect(requestarmy, _, S, Next) :-
    lost(S, Next, 0).
effect(movearmy(Ally), _, S, Next) :-
    lost(S, Next, 0),
    holds(S, Ally, armies(Before)),
    succ(Before, After),
    holds(Next, Ally, armies(After)).
effect(declarewar(Enemy, Sent), _, S, Next) :-
    holds(S, Enemy, armies(Held)),
    Dice is min(2, min(Sent, Held)),
    lost(S, Next, Dice).
effect(attack, Id, S, Next) :-
    holds(S, Id, war(Enemy, Sent)),
    effect(declarewar(Enemy, Sent), Id, S, Next).
effect(retreat, _, S, Next) :-
    lost(S, Next, 1).

lost(S, Next, Lost) :-
    total(S, Before),
    total(Next, After),
    Lost =:= Before - After.

total(S, Total) :-
    aggregate_all(sum(N), ( holds(S, _, armies(N)) ; holds(S, _, war(_, N)) ), Total).

% Who owns Country after Id's Action, and whether its request is open.
check_country(Country, Owner, Id, Action, S, Next) :-
    (   \+ holds(Next, Country, t(Owner))
    ->  note(conquest),
        assertion(( Action = declarewar(Country, _) ; holds(S, Id, war(Country, _)) )),
        assertion(( holds(S, Id, t(Team)), holds(Next, Country, t(Team)) )),
        assertion(holds(Next, Country, invaded)),
        assertion(\+ holds(Next, Country, armyrequest))
    ;   Action \== movearmy(Country),
        ( Country-Action == Id-requestarmy ; holds(S, Country, armyrequest) )
    ->  assertion(holds(Next, Country, armyrequest))
    ;   assertion(\+ holds(Next, Country, armyrequest))
    ).

check_reinforced(Team, Old, New) :-
    memberchk(armies(Before), Old),
    (   memberchk(t(Team), Old)
    ->  After is min(15, Before + 1)
    ;   After = Before
    ),
    assertion(memberchk(armies(After), New)).

check_state(Board, S) :-
    assertion(( aggregate_all(count, holds(S, _, war(_, _)), Wars), Wars =< 1 )),
    forall(member(View, S), check_view(Board, S, View)).

check_view(Board, S, View) :-
    View = [a(Id), t(Team), mode(_), armies(Armies)|Facts],
    assertion(between(1, 15, Armies)),
    subtract(Facts, [war(_, _)], Peaceful),
    subtract(Peaceful, [invaded, armyrequest], Seen),
    findall(Fact, visible(Board, S, Id, Team, Fact), Expected),
    assertion(same_facts(Seen, Expected)).

visible(Board, S, Id, Team, Fact) :-
    border(Board, Id, Country),
    memberchk([a(Country), t(Owner), _, armies(Armies)|Facts], S),
    (   Owner \== Team
    ->  Fact = enemy(Country, Armies)
    ;   Fact = ally(Country, Armies)
    ;   once(hostile(Board, S, Country, Team, _)),
        Fact = front(Country)
    ;   memberchk(armyrequest, Facts),
        Fact = armyrequest(Country)
    ).

%!  print_board(+Board) is det.
%
%   Prints the numbers of countries and borders, once each is known to run both ways.

print_board(Board) :-
    forall(border(Board, From, To), assertion(border(Board, To, From))),
    aggregate_all(count, country(Board, _, _), Countries),
    aggregate_all(count, ( border(Board, From, To), From @< To ), Borders),
    format("~d ~d~n", [Countries, Borders]).

%!  print_odds(+Sent, +Held, +Rolls) is det.
%
%   Prints the defender's mean loss in a roll.

print_odds(Sent, Held, Rolls) :-
    aggregate_all(sum(Held - Defenders),
                  ( between(1, Rolls, _),
                    roll(Sent, 3, Attack),
                    roll(Held, 2, Defence),
                    survivors(Attack, Defence, Sent, Held, _, Defenders)
                  ),
                  Lost),
    Mean is Lost/Rolls,
    writeln(Mean).
