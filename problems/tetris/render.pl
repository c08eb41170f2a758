/*  Drawing a state: the piece to drop, over a stack in the colours of its rows.  */

%!  render(+State) is det.

render(State) :-
    parameter(height, Height),
    state_board(State, Board),
    Board =.. [board|Columns],
    memberchk(lines(Lines), State),
    draw_header(State),
    forall(between(1, Height, Depth),
           (   Row is Height - Depth,
               draw_row(Columns, Row)
           )),
    format("\e[48;5;244m~*c\e[0m~n", [24, 0'\s]),
    format("  \e[1mLines ~D\e[0m~n", [Lines]).

draw_header(State) :-
    memberchk(piece(Piece), State),
    !,
    shape(Piece, 0, Slices),
    piece_colour(Piece, Colour),
    forall(member(Row, [1, 0]),
           (   format("        "),
               forall(member(Slice, Slices), draw_cell(Slice, Row, Colour, "  ")),
               nl
           )),
    nl.
draw_header(_) :-
    format("~n       \e[1;31mGAME  OVER\e[0m~n~n").

draw_row(Columns, Row) :-
    Index is Row mod 10,
    nth0(Index, [196, 202, 214, 226, 118, 48, 51, 33, 93, 201], Colour),
    format("\e[48;5;244m  \e[0m"),
    forall(member(Column, Columns), draw_cell(Column, Row, Colour, "\e[38;5;240m .\e[0m")),
    format("\e[48;5;244m  \e[0m~n").

draw_cell(Column, Row, Colour, Blank) :-
    (   getbit(Column, Row) =:= 1
    ->  format("\e[30;48;5;~dm[]\e[0m", [Colour])
    ;   write(Blank)
    ).

piece_colour(i, 51).
piece_colour(o, 226).
piece_colour(s, 46).
piece_colour(z, 196).
piece_colour(t, 165).
piece_colour(j, 33).
piece_colour(l, 208).
