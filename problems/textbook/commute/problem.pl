% Walk, bus or taxi: travel between two corners of a long street as cheaply as possible.
% Walking costs 2 a block. The bus costs 3 from one stop to the next, and every fifth corner is a stop.
% A taxi goes all the way in one step, for 4 plus 2 a block: always the shortest plan, and never the cheapest.
parameter(blocks, 30).          % the corners are 0..blocks

corner(C) :- parameter(blocks, N), between(0, N, C).
stop(C) :- corner(C), C mod 5 =:= 0.

initial_state([at(From), destination(To)]) :-
    findall(C, corner(C), Corners), random_select(From, Corners, Others), random_member(To, Others).

pre(S, walk(To)) :- memberchk(at(C), S), member(D, [-1,1]), To is C+D, corner(To).
pre(S, bus(To))  :- memberchk(at(C), S), stop(C), member(D, [-5,5]), To is C+D, stop(To).
pre(S, taxi(To)) :- memberchk(destination(To), S).

delta(S, A, [at(To)|Rest]) :- arg(1, A, To), selectchk(at(_), S, Rest).

goal(S) :- memberchk(at(C), S), memberchk(destination(C), S).

reward(_, walk(_), _, -2).
reward(_, bus(_), _, -3).
reward(S, taxi(To), _, R) :- memberchk(at(C), S), R is -(4 + 2*abs(To-C)).

% Tests
stop(C, _) :- stop(C).
blocks_left(C, N, E) :- member(destination(D), E), N is abs(D-C).
closer(C, E) :- member(at(Here), E), blocks_left(Here, Now, E), blocks_left(C, Then, E), Then < Now.

% With four blocks or more to go, take the bus, or walk to a stop that is one block away, even backwards.
script(hand, S, Actions, A) :-
    memberchk(at(Here), S), blocks_left(Here, Left, S),
    (   Left >= 4, A = bus(C), member(A, Actions), closer(C, S) -> true
    ;   Left >= 4, A = walk(C), member(A, Actions), stop(C) -> true
    ;   A = walk(C), member(A, Actions), closer(C, S) -> true
    ).
