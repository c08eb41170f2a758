/*  Blocks World.

    A state holds on(Block, Below) for every block, where Below is a block or
    floor, clear(Block) for the top of every tower, and one of goal(on(A,B)),
    goal(stack) and goal(unstack). The action is move(Block, Onto).
*/

:- use_module(library(aggregate)).
:- use_module(library(apply)).
:- use_module(library(error)).
:- use_module(library(lists)).
:- use_module(library(random)).

% A number, or a range to draw one from at every start.
parameter(blocks, 3-5).
% The goal of random starts. rrl sets it from problem.goal.
parameter(goal, on(a,b)).

:- include(start).
:- include(tests).
:- include(render).

%!  pre(+State, -Action) is nondet.
%
%   True if Action moves a clear block onto another, or down to the floor.

pre(S, move(Block, Onto)) :-
    clear_blocks(S, Clear),
    member(Block, Clear),
    (   member(Onto, Clear),
        Onto \== Block
    ;   \+ memberchk(on(Block, floor), S),
        Onto = floor
    ).

clear_blocks([], []).
clear_blocks([Fact|Facts], Clear) :-
    (   Fact = clear(Block)
    ->  Clear = [Block|Rest],
        clear_blocks(Facts, Rest)
    ;   clear_blocks(Facts, Clear)
    ).

%!  delta(+State, +Action, -Next) is det.
%
%   Next follows the legal Action.

delta(S, move(Block, Onto), [on(Block, Onto)|Next]) :-
    selectchk(on(Block, From), S, Lifted),
    (   Onto == floor
    ->  Covered = Lifted
    ;   selectchk(clear(Onto), Lifted, Covered)
    ),
    (   From == floor
    ->  Next = Covered
    ;   Next = [clear(From)|Covered]
    ).

%!  goal(+State) is semidet.
%
%   True if State meets the goal that it carries.

goal(S) :-
    memberchk(goal(Goal), S),
    reached(Goal, S).

reached(on(A, B), S) :-
    memberchk(on(A, B), S).
reached(stack, S) :-
    clear_blocks(S, [_]).
reached(unstack, S) :-
    \+ raised(_, S).

raised(Block, S) :-
    member(on(Block, Below), S),
    Below \== floor.

%!  distance(+State, -Steps) is semidet.
%
%   True if the shortest way to the goal takes Steps moves.

distance(S, Steps) :-
    memberchk(goal(Goal), S),
    (   reached(Goal, S)
    ->  Steps = 0
    ;   moves_needed(Goal, S, Steps)
    ).

% Whatever covers A or B moves once, even if it covers both; then A moves. So A
% moves twice if it is itself above B.
moves_needed(on(A, B), S, Steps) :-
    pile(A, S, OverA),
    (   B == floor
    ->  OverB = []
    ;   pile(B, S, OverB)
    ),
    union(OverA, OverB, InTheWay),
    length(InTheWay, Count),
    Steps is Count + 1.
% A move makes the highest tower at most one higher.
moves_needed(stack, S, Steps) :-
    aggregate_all(count, member(on(_, _), S), Blocks),
    aggregate_all(max(Height), (tower(S, Tower), length(Tower, Height)), Highest),
    Steps is Blocks - Highest.
moves_needed(unstack, S, Steps) :-
    aggregate_all(count, raised(_, S), Steps).

%!  tower(+State, -Blocks) is nondet.
%
%   True if Blocks is a whole tower, from the floor up.

tower(S, [Base|Blocks]) :-
    member(on(Base, floor), S),
    pile(Base, S, Blocks).

% The blocks over Block, lowest first.
pile(Block, S, Blocks) :-
    (   memberchk(on(Upper, Block), S)
    ->  Blocks = [Upper|Rest],
        pile(Upper, S, Rest)
    ;   Blocks = []
    ).
