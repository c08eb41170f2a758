% Pancake sorting: slide a spatula under a pancake and turn over everything above it, until the stack is sorted with the
% smallest on top. Every order can be reached from every start: 479,001,600 states for 12 pancakes, and one is the goal.
parameter(pancakes, 12).        % pancake 1 is the smallest; the plate counts as larger than all

% The state is top(Pancake) and on(Upper, Lower) facts. A stack is a list, from the top down.
state([Top|Below], [top(Top)|Facts]) :- append(Below, [plate], Lowers), maplist(on_fact, [Top|Below], Lowers, Facts).
on_fact(Upper, Lower, on(Upper,Lower)).

stack(S, Stack) :- memberchk(top(Top), S), downwards(Top, S, Stack).
downwards(plate, _, []) :- !.
downwards(P, S, [P|Below]) :- memberchk(on(P,Q), S), downwards(Q, S, Below).

initial_state(S) :-
    parameter(pancakes, N), N >= 2, numlist(1, N, Sorted),
    repeat, random_permutation(Sorted, Stack), Stack \== Sorted, !,
    state(Stack, S).

pre(S, flip(P)) :- member(on(P,_), S), \+ memberchk(top(P), S).

delta(S, flip(P), Next) :-
    stack(S, Stack), append(Above, [P|Below], Stack),
    reverse(Above, Turned), append([P|Turned], Below, Stack1), state(Stack1, Next).

goal(S) :- stack(S, Stack), msort(Stack, Stack).

% Tests
next_larger(P, Q, E) :- member(on(P,_), E), L is P+1, ( memberchk(on(L,_), E) -> Q = L ; Q = plate ).
larger(P, Q, E) :- member(on(Q,_), E), ( P == plate -> true ; P > Q ).
% It and everything under it are where they belong.
settled(plate, _).
settled(P, E) :- member(on(P,Q), E), next_larger(P, Q, E), settled(Q, E).

% Bring the largest unsettled pancake to the top, and then turn it down into its place.
script(hand, S, _, flip(P)) :-
    once(( next_larger(Largest, Base, S), settled(Base, S), \+ settled(Largest, S) )),
    ( memberchk(top(Largest), S) -> memberchk(on(P,Base), S) ; P = Largest ).
