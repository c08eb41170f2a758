
odd_bit(B, E) :- aggregate_all(count, (after(_, M, E), M // B mod 2 =:= 1), N), N mod 2 =:= 1.
nim_sum(Sum, E) :- aggregate_all(sum(B), (member(B, [1,2,4,8]), odd_bit(B, E)), Sum).
bits_set(H, N, E) :- after(H, M, E), aggregate_all(count, (member(B, [1,2,4,8]), M // B mod 2 =:= 1), N).
