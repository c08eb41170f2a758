
higher(Q, P, E) :- member(on(Q,P), E).
higher(Q, P, E) :- member(on(R,P), E), higher(Q, R, E).
depth(P, N, E) :- P \== plate, aggregate_all(count, higher(_, P, E), Above), N is Above + 1.
smaller_above(P, N, E) :- P \== plate, aggregate_all(count, (higher(Q, P, E), Q < P), N).
touching(P, Q, E) :- member(action(flip(Flipped)), E), member(on(Old,Q), E), ( Old == Flipped -> member(top(P), E) ; P = Old ).
gaps(N, E) :- aggregate_all(count, (touching(P, Q, E), Q \== plate, abs(P - Q) > 1), N).
