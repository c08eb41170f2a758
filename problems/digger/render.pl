/*  Drawing a state, three characters to a cell.  */

%!  render(+State) is det.

render(State) :-
    forall(between(1, 10, Y),
           (   forall(between(1, 15, X), draw_cell(X, Y, State)),
               nl
           )),
    memberchk(points(Points), State),
    emerald_count(Emeralds, State),
    status(State, Colour, Status),
    format("\e[1mPoints ~D\e[0m   Emeralds ~d   \e[1;~dm~w\e[0m~n", [Points, Emeralds, Colour, Status]).

draw_cell(X, Y, State) :-
    (   memberchk(tunnel(X, Y), State)
    ->  Background = 16
    ;   Y mod 2 =:= 0
    ->  Background = 94
    ;   Background = 130
    ),
    once(sprite(X, Y, State, Colour, Text)),
    format("\e[1;38;5;~d;48;5;~dm~w\e[0m", [Colour, Background, Text]).

% The first clause that fits is drawn.
sprite(X, Y, State, Colour, Text) :-
    memberchk(digger(X, Y, Heading), State),
    (   failure(State)
    ->  Colour = 196,
        Text = 'x_x'
    ;   Colour = 51,
        digger_sprite(Heading, Text)
    ).
sprite(X, Y, State, 201, '}8{') :-
    memberchk(monster(_, X, Y, _), State).
sprite(X, Y, State, 229, '($)') :-
    memberchk(bag(X, Y, resting), State).
sprite(X, Y, State, 226, '!$!') :-
    memberchk(bag(X, Y, falling), State).
sprite(X, Y, State, 220, '$$$') :-
    memberchk(gold(X, Y), State).
sprite(X, Y, State, 46, '<*>') :-
    memberchk(emerald(X, Y), State).
sprite(X, Y, State, 90, '[ ]') :-
    memberchk(den(X, Y, _, _), State).
sprite(_, _, _, 16, '   ').

digger_sprite(up, '/@\\').
digger_sprite(down, '\\@/').
digger_sprite(left, '<@=').
digger_sprite(right, '=@>').

status(State, 31, 'GAME OVER') :-
    failure(State),
    !.
status(State, 32, 'LEVEL CLEARED') :-
    goal(State),
    !.
status(State, 36, 'Gun ready') :-
    gun_ready(State),
    !.
status(State, 33, Text) :-
    memberchk(gun(Turns), State),
    format(atom(Text), "Gun in ~d", [Turns]).
