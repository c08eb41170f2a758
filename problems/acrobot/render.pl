/*  Drawing the links, each four rows long, under the line that the tip must pass.  */

%!  render(+Facts) is det.

render(Facts) :-
    memberchk(angle(upper, Upper), Facts),
    memberchk(angle(lower, Bend), Facts),
    Lower is Upper + Bend,
    findall(Position-Ink, stroke(Upper, Lower, Position, Ink), Strokes),
    forall(between(-8, 8, Row),
           (   forall(between(-17, 17, Column), draw_cell(Row-Column, Strokes)),
               nl
           )).

% The first stroke at a position shows.
stroke(_, _, 0-0, '\e[1m+\e[0m').
stroke(Upper, Lower, Row-Column, Ink) :-
    (   Along-Beyond-Ink = 8-8-'\e[1;93m@\e[0m'
    ;   Along-Beyond-Ink = 8-0-'\e[1;93mO\e[0m'
    ;   between(1, 7, Along),
        Beyond-Ink = 0-'\e[96m#\e[0m'
    ;   between(1, 7, Beyond),
        Along-Ink = 8-'\e[92m*\e[0m'
    ),
    Row is round((Along*cos(Upper*pi/180) + Beyond*cos(Lower*pi/180))/2),
    Column is round(Along*sin(Upper*pi/180) + Beyond*sin(Lower*pi/180)).

draw_cell(Position, Strokes) :-
    (   memberchk(Position-Ink, Strokes)
    ->  write(Ink)
    ;   Position = (-4)-_
    ->  write(-)
    ;   write(' ')
    ).
