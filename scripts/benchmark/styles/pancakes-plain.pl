
depth(P, N, E) :- stack(E, Stack), nth1(N, Stack, P).
smaller_above(P, N, E) :- stack(E, Stack), append(Above, [P|_], Stack), include(>(P), Above, Smaller), length(Smaller, N).
flipped(Next, E) :-
    member(action(flip(P)), E), stack(E, Stack),
    append(Above, [P|Below], Stack), reverse(Above, Turned), append([P|Turned], Below, Next).
gaps(N, E) :- flipped(Stack, E), neighbours(Stack, Pairs), maplist(is_gap, Pairs, Gaps), sum_list(Gaps, N).
neighbours([_], []) :- !.
neighbours([P,Q|Below], [P-Q|Pairs]) :- neighbours([Q|Below], Pairs).
is_gap(P-Q, 1) :- abs(P - Q) > 1, !.
is_gap(_, 0).
