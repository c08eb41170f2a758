/*  Dropping a piece on a board, and clearing its lines.

    A set of rows is an integer, like a column.
*/

%!  place(+Slices, +Column, +Board0, -Board) is det.
%
%   True if Board is Board0 with Slices dropped from Column rightwards. Full
%   rows are still there.

place(Slices, Column, Board0, Board) :-
    Board0 =.. [board|Columns0],
    place_from(Column, Slices, Columns0, Columns),
    Board =.. [board|Columns].

place_from(1, Slices, Columns0, Columns) :-
    !,
    land(Slices, Columns0, 0, _, Columns).
place_from(Column, Slices, [Skipped|Columns0], [Skipped|Columns]) :-
    Rest is Column - 1,
    place_from(Rest, Slices, Columns0, Columns).

% The landing row is found on the way in, and used on the way out.
land([], Columns, Row, Row, Columns).
land([Slice|Slices], [Old|Columns0], Row0, Row, [New|Columns]) :-
    Row1 is max(Row0, msb(2*Old + 1) - lsb(Slice)),
    land(Slices, Columns0, Row1, Row, Columns),
    New is Old \/ (Slice << Row).

%!  full_rows(+Board, -Rows) is det.

full_rows(board(A,B,C,D,E,F,G,H,I,J), Rows) :-
    Rows is A /\ B /\ C /\ D /\ E /\ F /\ G /\ H /\ I /\ J.

%!  remove_rows(+Rows, +Board0, -Board) is det.
%
%   True if Board is Board0 without Rows, and with all above them moved down.

remove_rows(0, Board, Board) :-
    !.
remove_rows(Rows, Board0, Board) :-
    Below is (1 << msb(Rows)) - 1,
    Above is \ Below,
    Board0 =.. [board|Columns0],
    close_up(Columns0, Below, Above, Columns),
    Board1 =.. [board|Columns],
    Rest is Rows /\ Below,
    remove_rows(Rest, Board1, Board).

close_up([], _, _, []).
close_up([Old|Columns0], Below, Above, [New|Columns]) :-
    New is (Old /\ Below) \/ ((Old >> 1) /\ Above),
    close_up(Columns0, Below, Above, Columns).
