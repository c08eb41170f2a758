/*  The rules of Simple Risk.

    A state has one view for each country, in board order. The facts of a
    view keep a fixed order, so that unification finds them without a search:

      1. a(Id), t(Team), mode(Mode), armies(N). Mode is war or move on the
         team's turn, and wait otherwise.
      2. At most one of war(Country, Sent) and invaded.
      3. armyrequest, while this country's own request is open.
      4. For each neighbour C, in board order: enemy(C, N), or else
         ally(C, N) with front(C) and armyrequest(C) where they hold.

    The rules change only parts 1 to 3. views.pl keeps part 4 current.
*/

army_limit(15).

%!  pre(+States, +Id, +Team, -Action) is nondet.
%
%   True if country Id may take Action.

pre(States, Id, _, Action) :-
    memberchk([a(Id), _, mode(Mode), armies(Armies)|Facts], States),
    allowed(Mode, Armies, Facts, States, Action).

allowed(war, Armies, Facts, States, Action) :-
    (   Facts = [war(_, _)|_]
    ->  ( Action = attack ; Action = retreat )
    ;   Action = pass
    ;   Armies > 1,
        \+ memberchk([_, _, _, _, war(_, _)|_], States),
        Spare is Armies - 1,
        Action = declarewar(Country, Sent),
        member(enemy(Country, _), Facts),
        between(1, Spare, Sent)
    ).
allowed(move, Armies, Facts, _, Action) :-
    (   Action = pass
    ;   \+ memberchk(armyrequest, Facts),
        Action = requestarmy
    ;   Armies > 1,
        army_limit(Limit),
        Action = movearmy(Country),
        member(ally(Country, Held), Facts),
        Held < Limit
    ).

%!  delta(+States, +Id, +Team, +Action, -Next) is det.
%
%   Next follows when country Id takes the legal Action. A pass that changes
%   nothing gives the very same term, which makes that quick to see.

delta(States, Id, _, Action, Next) :-
    view(Id, States, View),
    (   View = [A, T, M, N, invaded|Facts]
    ->  Settled = [A, T, M, N|Facts],
        replace_view(Settled, States, States1),
        act(Action, Settled, States1, Next)
    ;   act(Action, View, States, Next)
    ).

act(pass, _, States, States).
act(requestarmy, [A, T, M, N|Facts], States, Next) :-
    publish([A, T, M, N, armyrequest|Facts], States, Next).
act(movearmy(Country), View, States, Next) :-
    add_armies(-1, View, Giver),
    publish(Giver, States, States1),
    view(Country, States1, Ally),
    add_armies(1, Ally, Stronger),
    close_request(Stronger, Receiver),
    publish(Receiver, States1, Next).
act(declarewar(Country, Sent), View, States, Next) :-
    Change is -Sent,
    add_armies(Change, View, Home),
    publish(Home, States, States1),
    battle(Home, Country, Sent, States1, Next).
act(attack, [A, T, M, N, war(Country, Sent)|Facts], States, Next) :-
    battle([A, T, M, N|Facts], Country, Sent, States, Next).
act(retreat, [A, T, M, N, war(_, Sent)|Facts], States, Next) :-
    Survivors is Sent - 1,
    add_armies(Survivors, [A, T, M, N|Facts], Home),
    publish(Home, States, Next).

add_armies(Change, [A, T, M, armies(Old)|Facts], [A, T, M, armies(New)|Facts]) :-
    army_limit(Limit),
    New is min(Old + Change, Limit).

close_request(View, Closed) :-
    (   memberchk(armyrequest, View)
    ->  selectchk(armyrequest, View, Closed)
    ;   Closed = View
    ).

%!  battle(+Home, +Country, +Sent, +States, -Next) is det.
%
%   Next follows one roll of Sent armies against Country. Home is the
%   attacker's view without a war fact.

battle(Home, Country, Sent, States, Next) :-
    Home = [A, T, M, N|Facts],
    memberchk(enemy(Country, Held), Facts),
    roll(Sent, 3, Attack),
    roll(Held, 2, Defence),
    survivors(Attack, Defence, Sent, Held, Attackers, Defenders),
    (   Attackers > 0,
        Defenders > 0
    ->  replace_view([A, T, M, N, war(Country, Attackers)|Facts], States, States1)
    ;   replace_view(Home, States, States1)
    ),
    (   Defenders =:= Held
    ->  Next = States1
    ;   Defenders =:= 0
    ->  conquer(Country, T, Attackers, States1, Next)
    ;   view(Country, States1, [A1, T1, M1, _|Facts1]),
        publish([A1, T1, M1, armies(Defenders)|Facts1], States1, Next)
    ).

% One die an army, up to Most, highest first.
roll(Armies, Most, Dice) :-
    Count is min(Armies, Most),
    dice(Count, Rolled),
    sort(0, @>=, Rolled, Dice).

dice(0, []) :-
    !.
dice(Count, [Die|Dice]) :-
    Die is 1 + random(6),
    Left is Count - 1,
    dice(Left, Dice).

survivors([Die|Attack], [Against|Defence], Sent, Held, Attackers, Defenders) :-
    !,
    (   Die > Against
    ->  Held1 is Held - 1,
        survivors(Attack, Defence, Sent, Held1, Attackers, Defenders)
    ;   Sent1 is Sent - 1,
        survivors(Attack, Defence, Sent1, Held, Attackers, Defenders)
    ).
survivors(_, _, Attackers, Defenders, Attackers, Defenders).

conquer(Country, t(Team), Armies, States, Next) :-
    view(Country, States, [_, _, _, _|Old]),
    subtract(Old, [invaded, armyrequest], Facts),
    publish([a(Country), t(Team), mode(war), armies(Armies), invaded|Facts], States, States1),
    % The neighbours may have joined or left the front. Their news also tells
    % Country who its enemies now are, and so whether it is on the front itself.
    findall(Id, (member(Fact, Facts), about(Fact, Id)), Neighbours),
    foldl(announce, Neighbours, States1, States2),
    announce(Country, States2, Next).

%!  begin_turn(+States, +Team, -Next) is det.
%
%   Team enters war mode, with one more army in each country.

begin_turn(States, Team, Next) :-
    set_mode(States, Team, war, AtWar),
    army_limit(Limit),
    findall(Id,
            ( member([a(Id), t(Team), _, armies(Armies)|_], States),
              Armies < Limit
            ),
            Ids),
    foldl(reinforce, Ids, AtWar, Next).

reinforce(Id, States, Next) :-
    view(Id, States, View),
    add_armies(1, View, Stronger),
    publish(Stronger, States, Next).

%!  endmode(+States, +Mode, +Team, +NextTeam, -Next) is det.
%
%   Team goes from war to move, and from move to waiting.

endmode(States, Mode, Team, _, Next) :-
    next_mode(Mode, NextMode),
    set_mode(States, Team, NextMode, Next).

next_mode(war, move).
next_mode(move, wait).

set_mode([], _, _, []).
set_mode([View|Views], Team, Mode, [New|Next]) :-
    (   View = [A, t(Team), _|Facts]
    ->  New = [A, t(Team), mode(Mode)|Facts]
    ;   New = View
    ),
    set_mode(Views, Team, Mode, Next).

%!  goal(+States) is semidet.
%!  winner(+States, -Team) is semidet.
%
%   True if one team holds the whole board.

goal(States) :-
    winner(States, _).

winner([[_, t(Team)|_]|Views], Team) :-
    holds_all(Views, Team).

holds_all([], _).
holds_all([[_, t(Team)|_]|Views], Team) :-
    holds_all(Views, Team).

%!  score(+States, +Team, -Held) is det.
%
%   True if Team holds Held countries.

score(States, Team, Held) :-
    count_held(States, Team, 0, Held).

count_held([], _, Held, Held).
count_held([[_, t(Owner)|_]|Views], Team, Held0, Held) :-
    (   Owner == Team
    ->  Held1 is Held0 + 1,
        count_held(Views, Team, Held1, Held)
    ;   count_held(Views, Team, Held0, Held)
    ).
