/*  Dealing out a board. */

%!  initial_state(-States) is det.
%
%   States is a random deal of the chosen board, with five armies a country.

initial_state(States) :-
    parameter(board, Choice),
    pick_board(Choice, Board),
    findall(Country, country(Board, Country, _), Countries),
    deal(Board, Deal),
    owners(Deal, Countries, Owners),
    maplist(blank_view(Board, Countries), Countries, Owners, Blank),
    % Who is an ally must be known before it can be told who is on the front.
    foldl(announce, Countries, Blank, Sided),
    foldl(announce, Countries, Sided, States).

pick_board(Choice, Board) :-
    (   Choice = [_|_]
    ->  Boards = Choice
    ;   Boards = [Choice]
    ),
    findall(Name, deal(Name, _), Known),
    must_be(list(oneof(Known)), Boards),
    random_member(Board, Boards).

%!  owners(+Deal, +Countries, -Owners) is det.
%
%   Owners holds a team for each of Countries, by a Deal of deal/2.

owners(even(Teams), Countries, Owners) :-
    random_permutation(Teams, Order),
    in_rotation(Countries, Order, Dealt),
    random_permutation(Dealt, Owners).
owners(uneven(Teams), Countries, Owners) :-
    same_length(Countries, Dealt),
    append(Teams, Others, Dealt),
    maplist(any_team(Teams), Others),
    random_permutation(Dealt, Owners).
owners(fixed(Owners), _, Owners).

in_rotation([], _, []).
in_rotation([_|Countries], [Team|Waiting], [Team|Owners]) :-
    append(Waiting, [Team], Order),
    in_rotation(Countries, Order, Owners).

any_team(Teams, Team) :-
    random_member(Team, Teams).

% Each neighbour gets a placeholder, in board order, for announce/3 to fill in.
blank_view(Board, Countries, Id, Team, [a(Id), t(Team), mode(wait), armies(5)|Facts]) :-
    once(country(Board, Id, Neighbours)),
    findall(enemy(Country, 0),
            ( member(Country, Countries),
              memberchk(Country, Neighbours)
            ),
            Facts).
