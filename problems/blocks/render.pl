/*  Drawing the towers. */

%!  render(+State) is det.
%
%   Prints the towers side by side. For on(A,B), A is yellow and B is green.

render(S) :-
    findall(Block, member(on(Block, _), S), Unordered),
    sort(Unordered, Blocks),
    layout(S, Blocks, Towers, Highest),
    aggregate_all(max(Length), (member(Block, Blocks), atom_length(Block, Length)), Longest),
    Width is Longest + 2,
    forall(member(goal(Goal), S), format("goal: ~w~n", [Goal])),
    forall(between(1, Highest, Row),
           ( Level is Highest - Row + 1,
             maplist(print_block(S, Width, Level), Towers),
             nl
           )),
    length(Towers, Count),
    Floor is Count*(Width + 1) + 1,
    format("~*c~n", [Floor, 0'=]).

% While there is room, each block has its own place on the floor, so that only the moved block changes place.
layout(S, Blocks, Towers, Highest) :-
    length(Blocks, Count),
    findall(Tower, tower(S, Tower), Standing),
    (   Count =< 12
    ->  maplist(tower_on(Standing), Blocks, Towers),
        Highest = Count
    ;   sort(Standing, Towers),
        aggregate_all(max(Height), (member(Tower, Towers), length(Tower, Height)), Tallest),
        Highest is max(Tallest, 12)
    ).

tower_on(Standing, Block, Tower) :-
    (   memberchk([Block|Above], Standing)
    ->  Tower = [Block|Above]
    ;   Tower = []
    ).

print_block(S, Width, Level, Tower) :-
    (   nth1(Level, Tower, Block)
    ->  block_colour(S, Block, Colour),
        format(atom(Label), "[~t~w~t]~*|", [Block, Width]),
        format(" \e[30;~dm~w\e[0m", [Colour, Label])
    ;   format(" ~*c", [Width, 0'\s])
    ).

block_colour(S, Block, Colour) :-
    (   memberchk(goal(on(Block, _)), S)
    ->  Colour = 43
    ;   memberchk(goal(on(_, Block)), S)
    ->  Colour = 42
    ;   Colour = 47
    ).
