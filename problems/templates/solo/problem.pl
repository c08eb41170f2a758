/*  A robot in a corridor must fetch a key, and then go to the door.

    A state is a list of ground facts:
        robot(Cell), door(Cell), and either key(Cell) or has_key.
*/

%!  parameter(?Name, ?Default) is nondet.
%
%   The config can change these, and so can --set parameters.cells=30.

parameter(cells, 6).

%!  initial_state(-State) is det.
%
%   True if an episode may start in State. It can be random.

initial_state([robot(Robot), key(Key), door(Door)]) :-
    parameter(cells, Cells),
    random_between(1, Cells, Robot),
    random_between(1, Cells, Key),
    random_between(1, Cells, Door).

%!  pre(+State, -Action) is nondet.
%
%   True if Action is legal in State.

pre(State, go(To)) :-
    memberchk(robot(From), State),
    parameter(cells, Cells),
    member(Step, [-1, 1]),
    To is From + Step,
    between(1, Cells, To).
pre(State, take) :-
    memberchk(robot(Cell), State),
    memberchk(key(Cell), State).

%!  delta(+State, +Action, -Next) is det.
%
%   True if Action leads to Next. It can be random.

delta(State, go(To), [robot(To)|Rest]) :-
    selectchk(robot(_), State, Rest).
delta(State, take, [has_key|Rest]) :-
    selectchk(key(_), State, Rest).

%!  goal(+State) is semidet.
%
%   True if the episode has succeeded. The step that gets here pays 1.

goal(State) :-
    memberchk(has_key, State),
    memberchk(robot(Cell), State),
    memberchk(door(Cell), State).

%!  towards(+To, +Cell, +E) is semidet.
%
%   A test of your own, which is optional: true if To is nearer to Cell than the robot is.
%   Its last argument is the example: the state's facts, and action(Action).

towards(To, Cell, E) :-
    member(robot(From), E),
    abs(Cell - To) < abs(Cell - From).

%!  render(+State) is det.
%
%   Draws the state for rrl play. This is optional.

render(State) :-
    parameter(cells, Cells),
    forall(between(1, Cells, Cell), draw(Cell, State)),
    nl.

draw(Cell, State) :-
    (   member(Fact-Sign, [robot(Cell)-'R', key(Cell)-k, door(Cell)-'D']),
        memberchk(Fact, State)
    ->  write(Sign)
    ;   write('.')
    ).
