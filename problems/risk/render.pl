/*  Drawing a board.

    A picture is a list of (Row-Column)-(Colour-Char) cells, of which the first
    at each position shows. Brackets tell the teams apart where colour is off.
*/

:- include(maps).

% team_style(Team, AnsiColour, OpeningBracket, ClosingBracket)
team_style(red,   '1;97;41', '[', ']').
team_style(blue,  '1;97;44', '(', ')').
team_style(green, '30;42',   '{', '}').

%!  render(+States) is det.
%
%   Prints the map, with each country's armies, and a line for each team.

render(States) :-
    findall(Id, member([a(Id)|_], States), Countries),
    (   deal(Board, _),
        findall(Id, place(Board, Id, _, _, _), Countries)
    ->  findall(Position-Cell, cell(Board, States, Position, Cell), Cells),
        sort(1, @<, Cells, Shown),
        print_cells(Shown, 0-0, 0),
        format("~n~n")
    ;   forall(member(View, States), print_country(View))
    ),
    forall(team_style(Team, _, _, _), print_team(States, Team)).

cell(Board, States, Row-Column, Colour-Char) :-
    member(View, States),
    View = [a(Id)|_],
    place(Board, Id, Label, Centre, Row),
    badge(View, Label, Colour, Badge),
    atom_length(Badge, Width),
    sub_atom(Badge, Offset, 1, _, Char),
    Column is Centre - Width//2 + Offset.
cell(Board, States, Position, '1;93'-(*)) :-
    member([a(Id), _, _, _, war(Country, _)|_], States),
    on_border(Board, Id, Country, Position).
cell(Board, States, Position, Colour-'.') :-
    member(Side-Colour, [enemy(Country, _)-'33', ally(Country, _)-'90']),
    member([a(Id)|Facts], States),
    member(Side, Facts),
    on_border(Board, Id, Country, Position).

badge([_, t(Team), _, armies(Armies)|_], Label, Colour, Badge) :-
    team_style(Team, Colour, Open, Close),
    format(atom(Count), "~t~d~2|", [Armies]),
    atomic_list_concat([Open, Label, ' ', Count, Close], Badge).

% Both ends draw a border alike. One that goes round the globe is left out.
on_border(Board, Id, Country, Row-Column) :-
    msort([Id, Country], [From, To]),
    place(Board, From, _, X0, Y0),
    place(Board, To, _, X1, Y1),
    abs(X1 - X0) < 50,
    Steps is max(abs(X1 - X0)//2, abs(Y1 - Y0)),
    between(0, Steps, Step),
    Column is round(X0 + (X1 - X0)*Step/Steps),
    Row is round(Y0 + (Y1 - Y0)*Step/Steps).

% The other arguments are the cursor and the colour in force; 0 is none.
print_cells([], _, _) :-
    format("\e[0m").
print_cells([(Row-Column)-(Colour-Char)|Cells], Row0-Column0, Colour0) :-
    (   Row-Column-Colour == Row0-Column0-Colour0
    ->  true
    ;   Down is Row - Row0,
        (   Down > 0
        ->  Right = Column
        ;   Right is Column - Column0
        ),
        format("\e[0m~*c~*c\e[~wm", [Down, 0'\n, Right, 0'\s, Colour])
    ),
    put_char(Char),
    Next is Column + 1,
    print_cells(Cells, Row-Next, Colour).

% For a board that maps.pl does not lay out.
print_country(View) :-
    View = [a(Id)|_],
    badge(View, Id, Colour, Badge),
    format("\e[~wm~w\e[0m~n", [Colour, Badge]).

print_team(States, Team) :-
    (   memberchk([_, t(Team), mode(Mode)|_], States)
    ->  team_style(Team, Colour, Open, Close),
        score(States, Team, Held),
        aggregate_all(sum(N), member([_, t(Team), _, armies(N)|_], States), Armies),
        format(atom(Counts), "~w~w~w~t~7| countries ~t~d~20|  armies ~t~d~32|",
               [Open, Team, Close, Held, Armies]),
        format("\e[~wm~w\e[0m  ~w", [Colour, Counts, Mode]),
        forall(member([a(Id), t(Team), _, _, war(Country, Sent)|_], States),
               format(": ~w attacks ~w with ~d", [Id, Country, Sent])),
        nl
    ;   true
    ).
