
after(D, Peg, E) :- member(action(move(Moved,_,To)), E), member(on(D,Old), E), ( D == Moved -> Peg = To ; Peg = Old ).
top_disc(Peg, D, E) :- aggregate_all(min(X), after(X, Peg, E), Top), D = Top.
bottom_disc(Peg, D, E) :- aggregate_all(max(X), after(X, Peg, E), Bottom), D = Bottom.
second_disc(Peg, D, E) :- top_disc(Peg, Top, E), aggregate_all(min(X), (after(X, Peg, E), X > Top), Next), D = Next.
height(Peg, N, E) :- aggregate_all(count, after(_, Peg, E), N).
weight(Peg, N, E) :- aggregate_all(sum(X), after(X, Peg, E), N).
