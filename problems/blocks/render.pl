/*  Drawing the towers. */

%!  render(+State) is det.
%
%   Prints the towers side by side. For on(A,B), A is yellow and B is green.

render(S) :-
    findall(Tower, tower(S, Tower), Unordered),
    sort(Unordered, Towers),
    aggregate_all(max(Height), (member(Tower, Towers), length(Tower, Height)), Highest),
    aggregate_all(max(Length), (member(on(Block, _), S), atom_length(Block, Length)), Longest),
    Width is Longest + 2,
    forall(between(1, Highest, Row),
           ( Level is Highest - Row + 1,
             maplist(print_block(S, Width, Level), Towers),
             nl
           )),
    length(Towers, Count),
    Floor is Count*(Width + 1) + 1,
    format("~*c", [Floor, 0'=]),
    forall(member(goal(Goal), S), format("  goal: ~w", [Goal])),
    nl.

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
