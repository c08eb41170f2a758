/*  Keeping the countries' views of each other current.

    Views, and the neighbours within a view, are both in board order. So one
    pass over the state reaches all of a country's neighbours, and the views
    of the other countries are shared with the old state.
*/

%!  view(+Id, +States, -View) is semidet.
%
%   True if View is what country Id sees.

view(Id, States, View) :-
    View = [a(Id)|_],
    memberchk(View, States).

%!  replace_view(+View, +States, -Next) is det.
%
%   Next has View for its country's old one. No neighbour is told.

replace_view(View, States, Next) :-
    View = [a(Id)|_],
    replace_view(States, Id, View, Next).

replace_view([Old|Views], Id, View, Next) :-
    Old = [a(Other)|_],
    (   Other == Id
    ->  Next = [View|Views]
    ;   Next = [Old|Next1],
        replace_view(Views, Id, View, Next1)
    ).

%!  publish(+View, +States, -Next) is det.
%
%   As replace_view/3, and the neighbours learn the country's team and armies.
%   Its allies also learn whether it is on the front, and whether it wants an army.

publish(View, States, Next) :-
    View = [a(Id), t(Team), _, armies(Armies)|Facts],
    replace_view(States, Id, View, States1),
    (   memberchk(enemy(_, _), Facts)
    ->  Messages = [front(Id)|Request]
    ;   Messages = Request
    ),
    (   memberchk(armyrequest, Facts)
    ->  Request = [armyrequest(Id)]
    ;   Request = []
    ),
    tell_neighbours(Facts, news(Id, Team, Armies, Messages), States1, Next).

%!  announce(+Id, +States, -Next) is det.
%
%   Publishes the view that country Id already has.

announce(Id, States, Next) :-
    view(Id, States, View),
    publish(View, States, Next).

tell_neighbours([], _, States, States).
tell_neighbours([Fact|Facts], News, States, Next) :-
    (   about(Fact, Neighbour)
    ->  tell_neighbour(States, Neighbour, Facts, News, Next)
    ;   tell_neighbours(Facts, News, States, Next)
    ).

tell_neighbour([View|Views], Neighbour, Facts, News, [New|Next]) :-
    View = [a(Id)|_],
    (   Id == Neighbour
    ->  hear(News, View, New),
        tell_neighbours(Facts, News, Views, Next)
    ;   New = View,
        tell_neighbour(Views, Neighbour, Facts, News, Next)
    ).

hear(news(Id, Team, Armies, Messages), [A, T, M, N|Old], [A, T, M, N|New]) :-
    splice(Old, Id, New, Gap, After),
    (   T = t(Team)
    ->  Gap = [ally(Id, Armies)|Rest],
        append(Messages, After, Rest)
    ;   Gap = [enemy(Id, Armies)|After]
    ).

% New is the facts before those about Id, ending in Gap. After is those behind them.
splice([Fact|Facts], Id, New, Gap, After) :-
    (   Fact = ally(Id, _)
    ->  New = Gap,
        drop_messages(Facts, After)
    ;   Fact = enemy(Id, _)
    ->  New = Gap,
        After = Facts
    ;   New = [Fact|New1],
        splice(Facts, Id, New1, Gap, After)
    ).

drop_messages(Facts, After) :-
    (   Facts = [front(_)|Rest]
    ->  true
    ;   Rest = Facts
    ),
    (   Rest = [armyrequest(_)|After]
    ->  true
    ;   After = Rest
    ).

%!  about(+Fact, -Country) is semidet.
%
%   True if Fact is the one that makes Country a neighbour.

about(enemy(Country, _), Country).
about(ally(Country, _), Country).
