
odd_bit(B, E) :- findall(H, (after(H, M, E), M /\ B =\= 0), Hs), length(Hs, N), N mod 2 =:= 1.
nim_sum(Sum, E) :- findall(M, after(_, M, E), Ms), foldl(add_bits, Ms, 0, Sum).
add_bits(M, Sum0, Sum) :- Sum is Sum0 xor M.
bits_set(H, N, E) :- after(H, M, E), N is popcount(M).
