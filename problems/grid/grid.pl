/*  A grid world small enough to check Q values by hand.

        s1 s2 s3
        s4 s5 s6

    A state is [at(Cell)] and an action is move(Direction). Entering s3 pays
    100 and ends the episode.
*/

:- use_module(library(error)).
:- use_module(library(lists)).
:- use_module(library(random)).

% The probability that a move takes a random legal direction instead.
parameter(slip, 0).

% cell(Cell, Row, Column)
cell(s1, 1, 1).
cell(s2, 1, 2).
cell(s3, 1, 3).
cell(s4, 2, 1).
cell(s5, 2, 2).
cell(s6, 2, 3).

goal_cell(s3).

% direction(Direction, Rows, Columns)
direction(up,   -1,  0).
direction(down,  1,  0).
direction(left,  0, -1).
direction(right, 0,  1).

%!  initial_state(-State) is det.
%
%   State is any cell but the goal, at random.

initial_state([at(Cell)]) :-
    parameter(slip, Slip),
    must_be(between(0.0, 1.0), Slip),
    findall(Start, (cell(Start, _, _), \+ goal_cell(Start)), Starts),
    random_member(Cell, Starts).

%!  pre(+State, -Action) is nondet.
%
%   True if Action stays on the grid. Nothing leaves the goal.

pre(S, move(Direction)) :-
    memberchk(at(Cell), S),
    \+ goal_cell(Cell),
    adjacent(Cell, Direction, _).

adjacent(Cell, Direction, Neighbour) :-
    cell(Cell, Row, Column),
    direction(Direction, Rows, Columns),
    Row1 is Row + Rows,
    Column1 is Column + Columns,
    cell(Neighbour, Row1, Column1).

%!  delta(+State, +Action, -Next) is det.
%
%   Next follows the legal Action, unless the move slips.

delta(S, move(Direction), [at(To)|Rest]) :-
    selectchk(at(From), S, Rest),
    parameter(slip, Slip),
    (   random_float < Slip
    ->  findall(Cell, adjacent(From, _, Cell), Cells),
        random_member(To, Cells)
    ;   once(adjacent(From, Direction, To))
    ).

%!  goal(+State) is semidet.
%
%   True if the agent is in the goal cell.

goal(S) :-
    goal_cell(Cell),
    memberchk(at(Cell), S).

%!  reward(+State, +Action, +Next, -Reward) is semidet.
%
%   Only the step into the goal pays.

reward(_, _, Next, 100) :-
    goal(Next).

%!  distance(+State, -Steps) is det.
%
%   True if the goal is Steps moves away when none slips.

distance(S, Steps) :-
    memberchk(at(Cell), S),
    cell(Cell, Row, Column),
    goal_cell(Goal),
    cell(Goal, GoalRow, GoalColumn),
    Steps is abs(Row - GoalRow) + abs(Column - GoalColumn).

%!  render(+State) is det.
%
%   Prints the grid, with @ for the agent and G for the goal.

render(S) :-
    forall(bagof(Cell, Column^cell(Cell, _Row, Column), Cells),
           ( forall(member(Cell, Cells), print_cell(S, Cell)),
             nl
           )).

print_cell(S, Cell) :-
    (   memberchk(at(Cell), S)
    ->  format("\e[30;43m[@]\e[0m")
    ;   goal_cell(Cell)
    ->  format("\e[30;42m[G]\e[0m")
    ;   format("[ ]")
    ).
