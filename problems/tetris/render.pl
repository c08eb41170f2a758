/*  Drawing a state: a stack in the colours of its rows, and beside it the piece to drop in each orientation.  */

%!  render(+State) is det.

render(State) :-
    parameter(height, Height),
    state_board(State, Board),
    Board =.. [board|Columns],
    memberchk(lines(Lines), State),
    forall(between(1, Height, Depth),
           (   Row is Height - Depth,
               draw_row(Columns, Row),
               draw_margin(State, Height, Depth),
               nl
           )),
    format("\e[30;48;5;244m   1 2 3 4 5 6 7 8 910  \e[0m  \e[1mLines ~D\e[0m~n", [Lines]).

% Two orientations side by side take five rows. A lower board has room for one row of them only.
draw_margin(State, Height, Depth) :-
    memberchk(piece(Piece), State),
    !,
    Band is (Depth - 1) // 5,
    (   Height < 9
    ->  Bands = [[0, 1, 2, 3]]
    ;   Bands = [[0, 1], [2, 3]]
    ),
    Row is 3 - (Depth - 1) mod 5,
    forall(( Row >= 0, nth0(Band, Bands, Orientations), member(Orientation, Orientations) ),
           ignore(draw_orientation(Piece, Orientation, Row))).
draw_margin(_, _, Depth) :-
    (   Depth =:= 2
    ->  format("  \e[1;31mGAME OVER\e[0m")
    ;   true
    ).

draw_orientation(Piece, Orientation, Row) :-
    shape(Piece, Orientation, Slices),
    piece_colour(Piece, Colour),
    (   Row =:= 0
    ->  format("  \e[2m~d\e[0m ", [Orientation])
    ;   write("    ")
    ),
    forall(member(Slice, Slices), draw_cell(Slice, Row, Colour, "  ")),
    length(Slices, Width),
    Padding is 2*(3 - min(Width, 3)),
    format("~*c", [Padding, 0'\s]).

draw_row(Columns, Row) :-
    Index is Row mod 10,
    nth0(Index, [196, 202, 214, 226, 118, 48, 51, 33, 93, 201], Colour),
    format("\e[48;5;244m  \e[0m"),
    forall(member(Column, Columns), draw_cell(Column, Row, Colour, "\e[38;5;240m .\e[0m")),
    format("\e[48;5;244m  \e[0m").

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
