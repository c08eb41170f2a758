
after(D, Peg, E) :- member(action(move(Moved,_,To)), E), member(on(D,Old), E), ( D == Moved -> Peg = To ; Peg = Old ).
pile(Peg, Discs, E) :- findall(D, after(D, Peg, E), All), msort(All, Discs).
top_disc(Peg, D, E) :- pile(Peg, [D|_], E).
bottom_disc(Peg, D, E) :- pile(Peg, Discs, E), max_list(Discs, D).
second_disc(Peg, D, E) :- pile(Peg, Discs, E), nth1(2, Discs, D).
height(Peg, N, E) :- pile(Peg, Discs, E), length(Discs, N).
weight(Peg, N, E) :- pile(Peg, Discs, E), sum_list(Discs, N).
