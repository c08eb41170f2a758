/*  Random starts, uniform over the states of a given number of blocks. */

%!  initial_state(-State) is det.
%
%   State carries the goal parameter and does not meet it yet.
%
%   @error domain_error if a parameter allows no such state.

initial_state(S) :-
    parameter(blocks, Size),
    parameter(goal, Goal),
    block_count(Size, Count),
    numlist(1, Count, Numbers),
    maplist(block_name, Numbers, Blocks),
    must_be_goal(Goal, Blocks),
    repeat,
    random_towers(Blocks, Facts),
    S = [goal(Goal)|Facts],
    \+ reached(Goal, S),
    !.

block_count(Size, Count) :-
    (   Size = Low-High
    ->  true
    ;   Low = Size,
        High = Size
    ),
    (   integer(Low),
        integer(High),
        between(2, High, Low)
    ->  random_between(Low, High, Count)
    ;   domain_error('a number of blocks from 2 up, or a range such as 3-5', Size)
    ).

block_name(Number, Name) :-
    (   Number =< 26
    ->  Code is 0'a + Number - 1,
        char_code(Name, Code)
    ;   atom_concat(b, Number, Name)
    ).

must_be_goal(Goal, Blocks) :-
    (   memberchk(Goal, [stack, unstack])
    ->  true
    ;   Goal = on(A, B),
        selectchk(A, Blocks, Others),
        memberchk(B, [floor|Others])
    ->  true
    ;   domain_error('stack, unstack, or on(A,B) for two of the blocks', Goal)
    ).

% Every state of K towers comes from equally many ways to cut a shuffled row of
% blocks K-1 times, so only K needs weighting.
random_towers(Blocks, Facts) :-
    length(Blocks, Count),
    tower_count(Count, Towers),
    Cuts is Towers - 1,
    Gaps is Count - 1,
    random_permutation(Blocks, Row),
    stack_row(Row, floor, Cuts, Gaps, Facts).

% Each gap is cut with probability Cuts/Gaps, which uses up the cuts exactly.
stack_row([Block|Row], Below, Cuts, Gaps, [on(Block, Below)|Facts]) :-
    Gaps1 is Gaps - 1,
    (   Row == []
    ->  Facts = [clear(Block)]
    ;   random(Gaps) < Cuts
    ->  Facts = [clear(Block)|Rest],
        Cuts1 is Cuts - 1,
        stack_row(Row, floor, Cuts1, Gaps1, Rest)
    ;   stack_row(Row, Block, Cuts, Gaps1, Facts)
    ).

tower_count(Count, Towers) :-
    state_counts(Count, Count, 1, [], Weights),
    sum_list(Weights, Total),
    Draw is random(Total),
    weighted_index(Weights, Draw, 1, Towers).

% The Lah numbers: how many states of Count blocks have 1, 2, ... Count towers.
state_counts(_, 1, States, Weights, [States|Weights]) :-
    !.
state_counts(Count, Towers, States, Weights0, Weights) :-
    Fewer is Towers - 1,
    States1 is States*Towers*Fewer // (Count - Fewer),
    state_counts(Count, Fewer, States1, [States|Weights0], Weights).

weighted_index([Weight|Weights], Draw, Index0, Index) :-
    (   Draw < Weight
    ->  Index = Index0
    ;   Rest is Draw - Weight,
        Index1 is Index0 + 1,
        weighted_index(Weights, Rest, Index1, Index)
    ).
