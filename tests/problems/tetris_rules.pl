/*  Checks for test_tetris_rules.py. Load problems/tetris/tetris.pl with this file.

    The oracle works cell by cell, on an ordered set of X-Y: X from 1, Y from 0.
*/

% A garbage collection thread that is still starting can outlive halt/0, and swipl then warns.
:- set_prolog_gc_thread(false).

%!  print_checked(+State, +Pieces) is det.
%
%   Holds every drop of every state of some careless play against the oracle.
%   Prints how many drops were fatal, cleared lines, and did neither.

print_checked(State, Pieces) :-
    check_play(Pieces, State),
    forall(member(Kind, [fatal, clearing, plain]), (flag(Kind, Count, Count), writeln(Count))).

check_play(0, _) :-
    !.
check_play(Pieces, State) :-
    findall(Action, pre(State, Action), Actions),
    check_stack(State),
    maplist(check_drop(State), Actions),
    (   maybe(0.3)
    ->  random_member(Chosen, Actions)
    ;   script(dellacherie, State, Actions, Chosen)
    ),
    delta(State, Chosen, After),
    (   failure(After)
    ->  initial_state(Next)
    ;   Next = After
    ),
    Left is Pieces - 1,
    check_play(Left, Next).

check_stack(State) :-
    cells(State, Cells),
    naive_features(Cells, Shared),
    heights(Cells, Heights),
    max_list(Heights, Greatest),
    sum_list(Heights, Total),
    aggregate_all(count, (member(X-Y, Cells), once((between(0, Y, Z), \+ memberchk(X-Z, Cells)))), Depth),
    aggregate_all(count, Step, (nextto(A, B, Heights), Step is B - A, abs(Step) =< 2), Diversity),
    append(Shared, [Greatest, Total, Depth, Diversity], Expected),
    maplist(answer(State),
            [ board_holes, board_rows_with_holes, board_row_transitions, board_column_transitions, board_wells,
              board_bumpiness, greatest_height, total_height, hole_depth, step_diversity
            ],
            Found),
    assertion(Found == Expected).

check_drop(State, Action) :-
    parameter(height, Height),
    cells(State, Cells),
    landed(State, Action, Cells, Piece),
    delta(State, Action, Next),
    reward(State, Action, Next, Reward),
    E = [action(Action)|State],
    (   member(_-Height, Piece)
    ->  flag(fatal, N, N + 1),
        assertion((fatal(E), failure(Next), Reward == 0, \+ holes(_, E), \+ pre(Next, _)))
    ;   cleared(Cells, Piece, Full, Rest),
        length(Full, Lines),
        (   Lines > 0
        ->  flag(clearing, N, N + 1)
        ;   flag(plain, N, N + 1)
        ),
        assertion((\+ fatal(E), cells(Next, Rest), Reward == Lines)),
        check_outcome(E, Piece, Full, Rest)
    ).

check_outcome(E, Piece, Full, Rest) :-
    aggregate_all(min(Y) + max(Y), member(_-Y, Piece), Span),
    Landing is Span,
    aggregate_all(count, (member(_, Full), member(_-Y, Piece), memberchk(Y, Full)), Eroded),
    naive_features(Rest, Features),
    maplist(answer(E),
            [ landing_height, eroded_cells, holes, rows_with_holes, row_transitions, column_transitions,
              wells, bumpiness
            ],
            Found),
    assertion(Found == [Landing, Eroded|Features]).

answer(E, Test, Value) :-
    call(Test, Value, E).

cells(State, Cells) :-
    state_board(State, Board),
    findall(X-Y, (arg(X, Board, Column), between(0, 24, Y), getbit(Column, Y) =:= 1), Cells).

% The piece comes down from the top, a row at a time.
landed(State, drop(Orientation, Column), Cells, Piece) :-
    memberchk(piece(Name), State),
    shape(Name, Orientation, Slices),
    parameter(height, Height),
    findall(X-Y,
            (   nth0(Offset, Slices, Slice),
                between(0, 3, Row),
                getbit(Slice, Row) =:= 1,
                X is Column + Offset,
                Y is Height + Row
            ),
            Start),
    sink(Start, Cells, Piece).

sink(Piece0, Cells, Piece) :-
    findall(X-Below, (member(X-Y, Piece0), Below is Y - 1), Lower),
    (   member(X-Y, Lower),
        solid(X, Y, Cells)
    ->  Piece = Piece0
    ;   sink(Lower, Cells, Piece)
    ).

cleared(Cells, Piece, Full, Rest) :-
    ord_union(Cells, Piece, All),
    findall(Y, (row(Y), forall(between(1, 10, X), memberchk(X-Y, All))), Full),
    findall(X-Lower,
            (   member(X-Y, All),
                \+ memberchk(Y, Full),
                aggregate_all(count, (member(Z, Full), Z < Y), Gone),
                Lower is Y - Gone
            ),
            Rest).

naive_features(Cells, [Holes, Rows, Across, Up, Wells, Bumps]) :-
    heights(Cells, Heights),
    findall(Y, (nth1(X, Heights, Top), row(Y), Y < Top, \+ solid(X, Y, Cells)), HoleRows),
    length(HoleRows, Holes),
    aggregate_all(count, Y, member(Y, HoleRows), Rows),
    aggregate_all(count, (row(Y), between(0, 10, X), differ(X, Y, X + 1, Y, Cells)), Across),
    aggregate_all(count, (nth1(X, Heights, Top), between(0, Top, Y), differ(X, Y, X, Y - 1, Cells)), Up),
    aggregate_all(count, (between(1, 10, X), row(Y), well_from(X, Y, Cells)), Wells),
    aggregate_all(sum(abs(A - B)), nextto(A, B, Heights), Bumps).

heights(Cells, Heights) :-
    findall(Height, (between(1, 10, X), aggregate_all(max(Y + 1), member(X-Y, [X-(-1)|Cells]), Height)), Heights).

row(Y) :-
    parameter(height, Height),
    Top is Height - 1,
    between(0, Top, Y).

solid(X, Y, Cells) :-
    (   ( X < 1 ; X > 10 ; Y < 0 )
    ->  true
    ;   Column is X,
        Row is Y,
        memberchk(Column-Row, Cells)
    ).

differ(X1, Y1, X2, Y2, Cells) :-
    (   solid(X1, Y1, Cells)
    ->  \+ solid(X2, Y2, Cells)
    ;   solid(X2, Y2, Cells)
    ).

% Succeeds once for each well cell in the run from X,Y downwards.
well_from(X, Y, Cells) :-
    solid(X - 1, Y, Cells),
    solid(X + 1, Y, Cells),
    \+ solid(X, Y, Cells),
    (   true
    ;   well_from(X, Y - 1, Cells)
    ).

%!  check_rotations is det.
%
%   Each orientation is the one before it, turned a quarter clockwise.

check_rotations :-
    forall(( shape(Piece, Orientation, Slices), Next is Orientation + 1, shape(Piece, Next, Turned) ),
           (   length(Slices, Width),
               findall(Y-Z, (slice_cell(Slices, X, Y), Z is Width - 1 - X), Cells),
               sort(Cells, Expected),
               assertion(findall(X-Y, slice_cell(Turned, X, Y), Expected))
           )).

slice_cell(Slices, X, Y) :-
    nth0(X, Slices, Slice),
    between(0, 3, Y),
    getbit(Slice, Y) =:= 1.

%!  play(+Pieces, +State0, -State) is semidet.
%
%   True if Dellacherie's weights reach State after that many pieces.

play(0, State, State) :-
    !.
play(Pieces, State0, State) :-
    findall(Action, pre(State0, Action), Actions),
    script(dellacherie, State0, Actions, Chosen),
    delta(State0, Chosen, State1),
    Left is Pieces - 1,
    play(Left, State1, State).
