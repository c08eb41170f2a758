/*  Tests: look-ups of the features that the state carries.  */

%!  fatal(+E) is semidet.
%
%   True if the piece would stick out of the top.

fatal(E) :-
    member(action(drop(O,C)), E),
    member(fatal(O,C), E).

%!  landing_height(-N, +E) is semidet.
%!  eroded_cells(-N, +E) is semidet.
%!  holes(-N, +E) is semidet.
%!  rows_with_holes(-N, +E) is semidet.
%!  row_transitions(-N, +E) is semidet.
%!  column_transitions(-N, +E) is semidet.
%!  wells(-N, +E) is semidet.
%!  bumpiness(-N, +E) is semidet.
%
%   True if the drop gives that feature the value N. They fail on a fatal drop.

landing_height(N, E) :-
    member(action(drop(O,C)), E),
    member(outcome(O,C,N,_,_,_,_,_,_,_), E).

eroded_cells(N, E) :-
    member(action(drop(O,C)), E),
    member(outcome(O,C,_,N,_,_,_,_,_,_), E).

holes(N, E) :-
    member(action(drop(O,C)), E),
    member(outcome(O,C,_,_,N,_,_,_,_,_), E).

rows_with_holes(N, E) :-
    member(action(drop(O,C)), E),
    member(outcome(O,C,_,_,_,N,_,_,_,_), E).

row_transitions(N, E) :-
    member(action(drop(O,C)), E),
    member(outcome(O,C,_,_,_,_,N,_,_,_), E).

column_transitions(N, E) :-
    member(action(drop(O,C)), E),
    member(outcome(O,C,_,_,_,_,_,N,_,_), E).

wells(N, E) :-
    member(action(drop(O,C)), E),
    member(outcome(O,C,_,_,_,_,_,_,N,_), E).

bumpiness(N, E) :-
    member(action(drop(O,C)), E),
    member(outcome(O,C,_,_,_,_,_,_,_,N), E).

%!  board_holes(-N, +E) is semidet.
%!  board_rows_with_holes(-N, +E) is semidet.
%!  board_row_transitions(-N, +E) is semidet.
%!  board_column_transitions(-N, +E) is semidet.
%!  board_wells(-N, +E) is semidet.
%!  board_bumpiness(-N, +E) is semidet.
%!  greatest_height(-N, +E) is semidet.
%!  total_height(-N, +E) is semidet.
%!  hole_depth(-N, +E) is semidet.
%!  step_diversity(-N, +E) is semidet.
%
%   True if that feature of the board, before the drop, has the value N.

board_holes(N, E) :-
    member(stack(N,_,_,_,_,_,_,_,_,_), E).

board_rows_with_holes(N, E) :-
    member(stack(_,N,_,_,_,_,_,_,_,_), E).

board_row_transitions(N, E) :-
    member(stack(_,_,N,_,_,_,_,_,_,_), E).

board_column_transitions(N, E) :-
    member(stack(_,_,_,N,_,_,_,_,_,_), E).

board_wells(N, E) :-
    member(stack(_,_,_,_,N,_,_,_,_,_), E).

board_bumpiness(N, E) :-
    member(stack(_,_,_,_,_,N,_,_,_,_), E).

greatest_height(N, E) :-
    member(stack(_,_,_,_,_,_,N,_,_,_), E).

total_height(N, E) :-
    member(stack(_,_,_,_,_,_,_,N,_,_), E).

hole_depth(N, E) :-
    member(stack(_,_,_,_,_,_,_,_,N,_), E).

step_diversity(N, E) :-
    member(stack(_,_,_,_,_,_,_,_,_,N), E).

%!  perimeter(-N, +E) is semidet.
%
%   True if the drop leaves N edges between filled and empty cells.

perimeter(N, E) :-
    member(action(drop(O,C)), E),
    member(outcome(O,C,_,_,_,_,Across,Down,_,_), E),
    N is Across + Down.
