/*  The features of a board, and of every drop on it.

    Nearly all the time of a game is spent here, so the loops over columns and
    drops are unrolled while the file loads. The grammar rules below do not
    compute features: they list the goals that do. To read the result, ask for
    listing(survey/3) or listing(outcomes/3).

    Row transitions, wells and bumpiness are sums of local parts, each of which
    depends on two or three neighbouring columns. A survey keeps the parts, so a
    drop that clears no line works out only those that it touches:

      survey(Height, Wall, Columns, Heights, HoleRows, Holes, ColumnTransitions,
             RowTransitions, Wells, Bumpiness)

    Wall is a full column, Columns and Heights are lists, HoleRows is the set of
    rows with a hole, and each of the last three is sum(Total, Parts).
*/

%!  survey(+Board, +Height, -Survey) is det.

unrolled(survey(Board, Height, Survey)) -->
    { blank_survey(Survey),
      Survey = survey(Height, Wall, Columns, Heights, HoleRows, Holes, Up, Across, Wells, Bumps),
      Board =.. [board|Columns],
      walled(Wall, Columns, Walled)
    },
    [Wall is (1 << Height) - 1],
    each(height, Columns, Heights),
    fold(\/, hole_cells, Columns, Heights, HoleRows),
    fold(+, hole_count, Columns, Heights, Holes),
    fold(+, vertical_changes, Columns, Up),
    total(row_transitions, Walled, Across),
    total(wells, Walled, Wells),
    total(bumpiness, Heights, Bumps).

%!  stack(+Survey, -Stack) is det.
%
%   True if Stack is the fact that holds the features of the board.

unrolled(stack(Survey, Stack)) -->
    { blank_survey(Survey),
      Survey = survey(_, _, Columns, Heights, HoleRows, Holes, Up,
                      sum(Across, _), sum(Wells, _), sum(Bumps, _)),
      Heights = [_|Rights],
      append(Lefts, [_], Heights)
    },
    [Rows is popcount(HoleRows)],
    fold(max, =, Heights, Greatest),
    fold(+, =, Heights, Total),
    fold(+, cells_over_holes, Columns, Depth),
    fold(\/, step_bit, Lefts, Rights, Steps),
    [ Diversity is popcount(Steps /\ 0b0111110),
      Stack = stack(Holes, Rows, Across, Up, Wells, Bumps, Greatest, Total, Depth, Diversity)
    ].

%!  outcomes(+Piece, +Survey, -Outcomes) is det.
%
%   True if Outcomes has an outcome/10 or a fatal/2 for each drop of Piece.

unrolled(outcomes(Piece, Survey, Outcomes)) -->
    { blank_survey(Survey),
      shape(Piece, 0, _),
      findall(drop(Orientation, Column), drop(Piece, Orientation, Column), Drops)
    },
    each(outcome(Piece, Survey), Drops, Facts),
    [Outcomes = Facts].

blank_survey(survey(_, _, Columns, Heights, _, _, _, sum(_, Across), sum(_, Wells), sum(_, Bumps))) :-
    maplist(length, [Columns, Heights, Across, Wells, Bumps], [10, 10, 11, 10, 9]).

walled(Wall, Columns, Walled) :-
    append([Wall|Columns], [Wall], Walled).


                 /*******************************
                 *           ONE DROP           *
                 *******************************/

%!  outcome(+Piece, +Survey, +Drop, -Fact)// is det.
%
%   The goals that bind Fact to the outcome of Drop.

outcome(Piece, Survey, drop(Orientation, Column), Fact) -->
    { Survey = survey(Height, _, Columns0, Heights0, _, _, _, _, _, _),
      shape(Piece, Orientation, Slices),
      aggregate_all(max(msb(Slice)), member(Slice, Slices), Top),
      splice(Column, Slices, Columns0, Old, New, Columns),
      splice(Column, Slices, Heights0, Under, Over, Heights),
      Board =.. [board|Columns],
      joined(/\, Columns, Common),
      Outcome = outcome(Orientation, Column, Landing, _, _, _, _, _, _, _),
      body(( each(filled(Row), Slices, Old, New),
             [ Landing is 2*Row + Top,
               Full is Common
             ]
           ), Place),
      body(( each(raised(Row), Slices, Over),
             covered(Survey, Row, Slices, Under, Outcome, Plain),
             reshaped(Survey, Columns, Heights, Plain),
             [Fact = Plain]
           ), Update)
    },
    fold(max, resting_row, Slices, Under, Row),
    [ (   Row + Top >= Height
      ->  Fact = fatal(Orientation, Column)
      ;   Place,
          (   Full == 0
          ->  Update
          ;   clearing(Board, Height, Full, Slices, Row, Orientation, Column, Landing, Fact)
          )
      )
    ].

% List has fresh variables New where List0 has Old: under Slices, from Column on.
splice(Column, Slices, List0, Old, New, List) :-
    Skip is Column - 1,
    length(Before, Skip),
    same_length(Slices, Old),
    same_length(Slices, New),
    once(append([Before, Old, After], List0)),
    append([Before, New, After], List).

resting_row(Slice, Height, Row) :-
    Bottom is lsb(Slice),
    minus(Height, Bottom, Row).

filled(Row, Slice, Old, New) -->
    [New is Old \/ (Slice << Row)].

raised(Row, Slice, Height) -->
    { Top is msb(Slice) + 1 },
    [Height is Row + Top].

% A gap under a slice is a run of new holes, with a transition at each end.
covered(Survey, Row, Slices, Under, outcome(Orientation, Column, Landing, _,_,_,_,_,_,_), Fact) -->
    { Survey = survey(_, _, _, _, HoleRows, Holes0, Up0, _, _, _),
      Fact = outcome(Orientation, Column, Landing, 0, Holes, Rows, _, Up, _, _),
      maplist(gap(Row), Slices, Under, Gaps),
      joined(+, Gaps, Sum),
      maplist(gap_count, Gaps, Counts),
      joined(+, Counts, Count),
      maplist(gap_cells(Row), Slices, Under, Cells),
      joined(\/, [HoleRows|Cells], Union)
    },
    [ Holes is Holes0 + Sum,
      (   Holes == Holes0
      ->  Up = Up0,
          Rows is popcount(HoleRows)
      ;   Up is Up0 + 2*Count,
          Rows is popcount(Union)
      )
    ].

gap(Row, Slice, Height, Row - Resting) :-
    resting_row(Slice, Height, Resting).

gap_count(Gap, sign(Gap)).

gap_cells(Row, Slice, Height, (Lowest << Row) - (1 << Height)) :-
    Lowest is 1 << lsb(Slice).

reshaped(Survey, Columns, Heights, outcome(_, _, _, _, _, _, Across, _, Wells, Bumps)) -->
    { Survey = survey(_, Wall, Columns0, Heights0, _, _, _, Across0, Wells0, Bumps0),
      walled(Wall, Columns0, Walled0),
      walled(Wall, Columns, Walled)
    },
    revised(row_transitions, Walled0, Walled, Across0, Across),
    revised(wells, Walled0, Walled, Wells0, Wells),
    revised(bumpiness, Heights0, Heights, Bumps0, Bumps).

%!  clearing(+Board, +Height, +Full, +Slices, +Row, +Orientation, +Column, +Landing, -Fact) is det.
%
%   True if Fact is the outcome of a drop that fills the rows Full. Removing
%   them moves everything, so the board is surveyed afresh.

clearing(Board0, Height, Full, Slices, Row, Orientation, Column, Landing, Fact) :-
    remove_rows(Full, Board0, Board),
    survey(Board, Height, Survey),
    Survey = survey(_, _, _, _, HoleRows, Holes, Up, sum(Across, _), sum(Wells, _), sum(Bumps, _)),
    Rows is popcount(HoleRows),
    Cut is Full >> Row,
    cells_in(Slices, Cut, 0, Cells),
    Eroded is Cells * popcount(Full),
    Fact = outcome(Orientation, Column, Landing, Eroded, Holes, Rows, Across, Up, Wells, Bumps).

cells_in([], _, Cells, Cells).
cells_in([Slice|Slices], Rows, Cells0, Cells) :-
    Cells1 is Cells0 + popcount(Slice /\ Rows),
    cells_in(Slices, Rows, Cells1, Cells).


                 /*******************************
                 *           FORMULAS           *
                 *******************************/

height(Column, Height) -->
    [Height is msb(2*Column + 1)].

hole_cells(Column, Height, ((1 << Height) - 1) xor Column).

hole_count(Column, Height, Height - popcount(Column)).

% The floor counts as filled, and the space over the board as empty.
vertical_changes(Column, popcount(Column xor (2*Column + 1))).

% Adding 1 clears the unbroken run of cells that stands on the floor.
cells_over_holes(Column, popcount(Column /\ (Column + 1))).

% Steps of -2 to 2 set bits 1 to 5; steeper ones set bit 0 or 6.
step_bit(Left, Right, 1 << max(0, min(6, Right - Left + 3))).

%!  window(?Feature, +List, -Window) is semidet.
%
%   True if Window is the start of List on which one part of Feature depends.

window(row_transitions, [Left, Right|_], Left-Right).
window(bumpiness, [Left, Right|_], Left-Right).
window(wells, [Left, Column, Right|_], Left-Column-Right).

%!  part(+Feature, +Window, -Expression)// is det.
%
%   The goals after which Expression is the part of Feature for Window.

part(row_transitions, Left-Right, popcount(Left xor Right)) -->
    [].
part(bumpiness, Left-Right, abs(Left - Right)) -->
    [].
part(wells, Left-Column-Right, Sum) -->
    [ Cells is Left /\ Right /\ \ Column,
      (   Cells == 0
      ->  Sum = 0
      ;   Cells < 1024
      ->  low_well_sum(Cells, Sum)
      ;   well_sum(Cells, Sum)
      )
    ].

%!  well_sum(+Cells, -Sum) is det.
%
%   True if Sum adds up 1 + 2 + ... + N for each run of N bits in Cells.
%   low_well_sum/2 is its table for the lowest ten rows.

well_sum(0, 0) :-
    !.
well_sum(Cells, Sum) :-
    Deeper is Cells /\ (Cells >> 1),
    well_sum(Deeper, Rest),
    Sum is Rest + popcount(Cells).

:- include(unroll).

term_expansion(unrolled_clauses, Clauses) :-
    findall((Head :- Body), body(unrolled(Head), Body), Clauses).
term_expansion(well_table, Facts) :-
    findall(low_well_sum(Cells, Sum), (between(1, 1023, Cells), well_sum(Cells, Sum)), Facts).

unrolled_clauses.
well_table.
