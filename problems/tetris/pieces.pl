/*  The seven pieces.

    A shape is a list of slices, one for each column from the left. A slice is
    an integer like a column of the board; its cells are always contiguous.
*/

%!  shape(?Piece, ?Orientation, ?Slices) is nondet.
%
%   True if Piece has Slices after Orientation quarter turns clockwise. Turns
%   that repeat a shape are left out.

shape(i, 0, [0b1, 0b1, 0b1, 0b1]).
shape(i, 1, [0b1111]).
shape(o, 0, [0b11, 0b11]).
shape(s, 0, [0b01, 0b11, 0b10]).
shape(s, 1, [0b110, 0b011]).
shape(z, 0, [0b10, 0b11, 0b01]).
shape(z, 1, [0b011, 0b110]).
shape(t, 0, [0b01, 0b11, 0b01]).
shape(t, 1, [0b111, 0b010]).
shape(t, 2, [0b10, 0b11, 0b10]).
shape(t, 3, [0b010, 0b111]).
shape(j, 0, [0b11, 0b01, 0b01]).
shape(j, 1, [0b111, 0b100]).
shape(j, 2, [0b10, 0b10, 0b11]).
shape(j, 3, [0b001, 0b111]).
shape(l, 0, [0b01, 0b01, 0b11]).
shape(l, 1, [0b111, 0b001]).
shape(l, 2, [0b11, 0b10, 0b10]).
shape(l, 3, [0b100, 0b111]).

%!  random_piece(-Piece) is det.

random_piece(Piece) :-
    Index is 1 + random(7),
    arg(Index, pieces(i,o,s,z,t,j,l), Piece).

%!  drop(?Piece, ?Orientation, ?Column) is nondet.
%
%   True if Piece fits between the walls with its left edge in Column.

drop(Piece, Orientation, Column) :-
    shape(Piece, Orientation, Slices),
    length(Slices, Width),
    Last is 11 - Width,
    between(1, Last, Column).
