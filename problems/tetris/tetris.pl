/*  Tetris: ten columns, seven equally likely pieces, no preview, straight drops.

    A column is an integer whose bit N is set when row N, counted from 0 at the
    floor, is filled. A state holds

      piece(Piece)         the piece to drop; game(over) once the game is lost
      board(C1, ..., C10)  the columns, from the left
      lines(Count)         the lines cleared so far
      stack(Holes, RowsWithHoles, RowTransitions, ColumnTransitions, Wells,
            Bumpiness, GreatestHeight, TotalHeight, HoleDepth, Diversity)

    and, for each drop of the piece, either fatal(Orientation, Column) or

      outcome(Orientation, Column, Landing, Eroded, Holes, RowsWithHoles,
              RowTransitions, ColumnTransitions, Wells, Bumpiness)

    The features are worked out once for each state, so every test is a look-up.
*/

:- use_module(library(aggregate)).
:- use_module(library(apply)).
:- use_module(library(error)).
:- use_module(library(lists)).

% Compile the arithmetic. The flag lasts until the end of this file.
:- set_prolog_flag(optimise, true).

parameter(height, 10).

:- include(pieces).
:- include(board).
:- include(features).
:- include(tests).
:- include(render).

%!  initial_state(-State) is det.
%
%   True if State is the empty board with a random piece.

initial_state(State) :-
    parameter(height, Height),
    must_be(between(4, 50), Height),
    random_piece(Piece),
    state(Piece, board(0,0,0,0,0,0,0,0,0,0), 0, State).

%!  state(+Piece, +Board, +Lines, -State) is det.
%
%   True if State has Piece over Board, with all the features.

state(Piece, Board, Lines, State) :-
    parameter(height, Height),
    survey(Board, Height, Survey),
    stack(Survey, Stack),
    outcomes(Piece, Survey, Outcomes),
    State = [piece(Piece), Board, lines(Lines), Stack|Outcomes].

%!  pre(+State, ?Action) is nondet.
%
%   True if Action drops the piece between the walls. Fatal drops are legal.

pre(State, drop(Orientation, Column)) :-
    memberchk(piece(Piece), State),
    drop(Piece, Orientation, Column).

%!  delta(+State, +Action, -Next) is det.
%
%   True if Next follows the drop. A piece that sticks out of the top ends the
%   game, even if it fills a line.

delta(State, drop(Orientation, Column), Next) :-
    memberchk(piece(Piece), State),
    state_board(State, Board0),
    memberchk(lines(Lines0), State),
    shape(Piece, Orientation, Slices),
    place(Slices, Column, Board0, Board1),
    (   memberchk(fatal(Orientation, Column), State)
    ->  Next = [game(over), Board1, lines(Lines0)]
    ;   full_rows(Board1, Full),
        remove_rows(Full, Board1, Board),
        Lines is Lines0 + popcount(Full),
        random_piece(NextPiece),
        state(NextPiece, Board, Lines, Next)
    ).

state_board(State, Board) :-
    Board = board(_,_,_,_,_,_,_,_,_,_),
    memberchk(Board, State).

%!  reward(+State, +Action, +Next, -Reward) is det.
%
%   True if the step cleared Reward lines.

reward(State, _, Next, Reward) :-
    memberchk(lines(Before), State),
    memberchk(lines(After), Next),
    Reward is After - Before.

%!  failure(+State) is semidet.
%
%   True if a piece has stuck out of the top.

failure(State) :-
    memberchk(game(over), State).

%!  script(?Name, +State, +Actions, -Action) is det.
%
%   True if Action is the first best drop by Dellacherie's weights.

script(dellacherie, State, Actions, Action) :-
    (   aggregate_all(max(Value, Drop), dellacherie(State, Drop, Value), max(_, Best))
    ->  Action = Best
    ;   Actions = [Action|_]
    ).

% The landing height is in half rows, so the other weights are doubled.
dellacherie(State, drop(Orientation, Column), Value) :-
    member(outcome(Orientation, Column, Landing, Eroded, Holes, _, Across, Up, Wells, _), State),
    Value is 2*(Eroded - Across - Up - 4*Holes - Wells) - Landing.
