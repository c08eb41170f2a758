
top_disc(Peg, D, E) :- aggregate_all(min(X), member(on(X,Peg), E), Top), D = Top.
bottom_disc(Peg, D, E) :- aggregate_all(max(X), member(on(X,Peg), E), Bottom), D = Bottom.
second_disc(Peg, D, E) :- top_disc(Peg, Top, E), aggregate_all(min(X), (member(on(X,Peg), E), X > Top), Next), D = Next.
height(Peg, N, E) :- aggregate_all(count, member(on(_,Peg), E), N).
weight(Peg, N, E) :- aggregate_all(sum(X), member(on(X,Peg), E), N).
