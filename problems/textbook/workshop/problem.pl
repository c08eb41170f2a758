% Two machines work through jobs of one hour each. Some jobs must wait for others: before(First, Second).
% The agent fills the machines, and then lets an hour pass, which costs 1.
% No job comes before two others, so it is optimal to start with the longest chains (Hu, 1961).
parameter(jobs, 8).

initial_state([idle(2)|Facts]) :-
    parameter(jobs, Count),
    findall(Job, (between(1, Count, N), atom_concat(j, N, Job)), Names),
    random_permutation(Names, Jobs),
    findall(Fact,
            ( append(_, [Job|Later], Jobs),
              ( Fact = waiting(Job) ; maybe(0.8), random_member(Next, Later), Fact = before(Job, Next) )
            ),
            Facts).

ready(S, Job) :- member(waiting(Job), S), \+ memberchk(before(_, Job), S).

pre(S, start(Job)) :- \+ memberchk(idle(0), S), ready(S, Job).
pre(S, work) :- memberchk(running(_), S).

delta(S, start(Job), [idle(Fewer), running(Job)|Rest]) :-
    selectchk(waiting(Job), S, Others), selectchk(idle(Idle), Others, Rest), Fewer is Idle - 1.
delta(S, work, [idle(2)|Rest]) :- exclude(ends(S), S, Rest).

ends(_, idle(_)).
ends(_, running(_)).
ends(S, before(Job, _)) :- memberchk(running(Job), S).

goal([idle(_)]).

reward(_, work, _, -1).

script(hand, S, Actions, Action) :-
    (   aggregate_all(max(Length, start(Job)), (member(start(Job), Actions), chain(S, Job, Length)), max(_, Longest))
    ->  Action = Longest
    ;   Action = work
    ).

chain(S, Job, Length) :- ( memberchk(before(Job, Next), S) -> chain(S, Next, Rest), Length is Rest + 1 ; Length = 1 ).
