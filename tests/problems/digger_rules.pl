/*  Checks for test_digger_rules.py. Load problems/digger/digger.pl with this file. */

% A garbage collection thread that is still starting can outlive halt/0, and swipl then warns.
:- set_prolog_gc_thread(false).

%!  scene(+Rows, -State) is det.
%
%   True if State has Rows in its top left corner, an empty den and one far
%   emerald. In Rows, m is a monster that heads left.

scene(Rows, State) :-
    drawing_facts(Rows, Facts),
    findall(Fact,
            (   nth1(Y, Rows, Row),
                sub_atom(Row, Before, 1, _, m),
                X is Before + 1,
                member(Fact, [monster(X, X, Y, left), tunnel(X, Y)])
            ),
            Monsters),
    append([[gun(0), den(15, 1, 0, 1), points(0), emerald(15, 10)], Monsters, Facts], State).

%!  after(+Actions, +State0, -State) is semidet.
%
%   True if Actions are legal in turn, and lead to State.

after([], State, State).
after([Action|Actions], State0, State) :-
    \+ failure(State0),
    once(pre(State0, Action)),
    delta(State0, Action, State1),
    after(Actions, State1, State).

%!  check_level(+State) is det.
%
%   Things lie in cells of their own, bags have earth under them, and a tunnel
%   joins the den to the digger.

check_level(State) :-
    findall(X-Y, (member(F, [tunnel(X, Y), emerald(X, Y), bag(X, Y, _)]), member(F, State)), Cells),
    assertion(is_set(Cells)),
    assertion(forall(member(X-Y, Cells), (between(1, 15, X), between(1, 10, Y)))),
    assertion(\+ (member(bag(X, Y, _), State), neighbour(down, X, Y, X, Z), memberchk(tunnel(X, Z), State))),
    assertion((emerald_count(Count, State), Count >= 20)),
    memberchk(den(DenX, DenY, _, _), State),
    memberchk(digger(DiggerX, DiggerY, _), State),
    connected([DenX-DenY], State, [], Reached),
    assertion(memberchk(DiggerX-DiggerY, Reached)).

connected([], _, Reached, Reached).
connected([X0-Y0|Queue], State, Seen, Reached) :-
    (   memberchk(tunnel(X0, Y0), State),
        \+ memberchk(X0-Y0, Seen)
    ->  findall(X-Y, neighbour(_, X0, Y0, X, Y), Longer, Queue),
        connected(Longer, State, [X0-Y0|Seen], Reached)
    ;   connected(Queue, State, Seen, Reached)
    ).

%!  scripted_end(+State, +Turns, -End) is det.
%
%   True if the script's game ends with End: cleared, dead or unfinished.

scripted_end(State, Turns, End) :-
    assertion(is_set(State)),
    (   failure(State)
    ->  End = dead
    ;   goal(State)
    ->  End = cleared
    ;   Turns =:= 0
    ->  End = unfinished
    ;   scripted(State, Action),
        after([Action], State, Next),
        Left is Turns - 1,
        scripted_end(Next, Left, End)
    ).

scripted(State, Action) :-
    findall(Legal, pre(State, Legal), Actions),
    script(script, State, Actions, Action).
