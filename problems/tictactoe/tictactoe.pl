/*  Tic-tac-toe, for the teams o and x of one agent each.

    The cells are numbered 1 to 9, row by row. A view holds a(Id), t(Team), and
    own(Cell) or opposing(Cell) for each mark, so one policy plays either side.
*/

:- use_module(library(aggregate)).
:- use_module(library(apply)).
:- use_module(library(lists)).

%!  line(?Line, ?Cell1, ?Cell2, ?Cell3) is nondet.

line(top, 1, 2, 3).
line(middle_row, 4, 5, 6).
line(bottom, 7, 8, 9).
line(left, 1, 4, 7).
line(middle_column, 2, 5, 8).
line(right, 3, 6, 9).
line(falling, 1, 5, 9).
line(rising, 3, 5, 7).

%!  initial_state(-Views) is det.

initial_state([[a(o), t(o)], [a(x), t(x)]]).

%!  pre(+Views, +Id, +Team, ?Action) is nondet.
%
%   True if Action marks an empty cell.

pre([View|_], _, _, mark(Cell)) :-
    between(1, 9, Cell),
    \+ memberchk(own(Cell), View),
    \+ memberchk(opposing(Cell), View).

%!  delta(+Views, +Id, +Team, +Action, -Next) is det.

delta(Views, _, Team, mark(Cell), Next) :-
    maplist(see_mark(Team, Cell), Views, Next).

see_mark(Team, Cell, View, Next) :-
    (   memberchk(t(Team), View)
    ->  sort([own(Cell)|View], Next)
    ;   sort([opposing(Cell)|View], Next)
    ).

%!  goal(+Views) is semidet.
%
%   True if a team has a line, or the board is full.

goal(Views) :-
    (   winner(Views, _)
    ->  true
    ;   \+ pre(Views, _, _, _)
    ).

%!  winner(+Views, ?Team) is semidet.

winner(Views, Team) :-
    member(View, Views),
    memberchk(t(Team), View),
    line(_, A, B, C),
    memberchk(own(A), View),
    memberchk(own(B), View),
    memberchk(own(C), View),
    !.

%!  centre(+Cell, +E) is semidet.
%!  corner(+Cell, +E) is semidet.

centre(5, _).

corner(Cell, _) :-
    member(Cell, [1, 3, 7, 9]).

%!  on_line(?Cell, ?Line, +E) is nondet.

on_line(Cell, Line, _) :-
    (   line(Line, Cell, _, _)
    ;   line(Line, _, Cell, _)
    ;   line(Line, _, _, Cell)
    ).

%!  own_marks(+Line, -Count, +E) is det.
%!  opposing_marks(+Line, -Count, +E) is det.

own_marks(Line, Count, E) :-
    aggregate_all(count, (on_line(Cell, Line, E), member(own(Cell), E)), Count).

opposing_marks(Line, Count, E) :-
    aggregate_all(count, (on_line(Cell, Line, E), member(opposing(Cell), E)), Count).

%!  own_lines(+Cell, -Count, +E) is det.
%!  opposing_lines(+Cell, -Count, +E) is det.
%
%   True if Count lines through Cell have marks of that side only.

own_lines(Cell, Count, E) :-
    aggregate_all(count, (marks_through(Cell, Own, 0, E), Own > 0), Count).

opposing_lines(Cell, Count, E) :-
    aggregate_all(count, (marks_through(Cell, 0, Opposing, E), Opposing > 0), Count).

marks_through(Cell, Own, Opposing, E) :-
    on_line(Cell, Line, E),
    own_marks(Line, Own, E),
    opposing_marks(Line, Opposing, E).

%!  render(+Views) is det.
%
%   Empty cells show their numbers.

render(Views) :-
    forall(member(Row, [top, middle_row, bottom]),
           (   forall(on_line(Cell, Row, _), draw_cell(Cell, Views)),
               nl
           )).

draw_cell(Cell, Views) :-
    (   member(View, Views),
        memberchk(own(Cell), View)
    ->  memberchk(t(Team), View),
        team_colour(Team, Colour),
        format(" \e[1;~dm~w\e[0m", [Colour, Team])
    ;   format(" \e[2m~d\e[0m", [Cell])
    ).

team_colour(o, 36).
team_colour(x, 31).
