/*  Checks for test_blocks_rules.py. Load problems/blocks/blocks.pl with this file. */

%!  print_counts(+Blocks) is det.
%
%   Prints the numbers of states and of state-action pairs.

print_counts(Count) :-
    states(Count, stack, States),
    length(States, Total),
    aggregate_all(count, (member(S, States), pre(S, _)), Pairs),
    format("~d ~d~n", [Total, Pairs]).

%!  check_distances(+Blocks, +Goal) is det.
%
%   Every move can be undone, so a search outwards from the goal states finds the distances.

check_distances(Count, Goal) :-
    states(Count, Goal, States),
    include(goal, States, Goals),
    layers(Goals, [], Layers),
    append(Layers, Found),
    assertion(same_length(Found, States)),
    forall(( nth0(Steps, Layers, Layer), member(S, Layer) ),
           assertion(distance(S, Steps))).

%!  print_start_frequencies(+Draws) is det.
%
%   Prints how often each distinct start came up.

print_start_frequencies(Draws) :-
    findall(S, (between(1, Draws, _), initial_state(Facts), sort(Facts, S)), Starts),
    msort(Starts, Sorted),
    clumped(Sorted, Counts),
    forall(member(S-Count, Counts),
           ( assertion(\+ goal(S)),
             writeln(Count)
           )).

states(Count, Goal, States) :-
    findall(Fact,
            ( between(1, Count, Number),
              block_name(Number, Block),
              member(Fact, [on(Block, floor), clear(Block)])
            ),
            Facts),
    sort([goal(Goal)|Facts], Flat),
    layers([Flat], [], Layers),
    append(Layers, Unordered),
    sort(Unordered, States).

layers([], _, []) :-
    !.
layers(Layer, Seen0, [Layer|Layers]) :-
    ord_union(Seen0, Layer, Seen),
    findall(Next,
            ( member(S, Layer),
              pre(S, Action),
              delta(S, Action, Facts),
              msort(Facts, Next)
            ),
            Successors),
    sort(Successors, Reached),
    ord_subtract(Reached, Seen, New),
    layers(New, Seen, Layers).
