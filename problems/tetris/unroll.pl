/*  Loops that run while features.pl loads, and leave straight-line goals.

    Their lists hold the variables of the clause that is being written.
*/

%!  body(+Rule, -Body) is nondet.
%
%   True if Body is the conjunction of the goals that the grammar Rule lists.

body(Rule, Body) :-
    phrase(Rule, Goals),
    joined(',', Goals, Body).

%!  joined(+Operator, +Terms, -Term) is det.
%
%   True if Term is Terms with the binary Operator between them.

joined(_, [Term], Term) :-
    !.
joined(Operator, [First|Terms], Term) :-
    joined(Operator, Terms, Rest),
    Term =.. [Operator, First, Rest].

%!  minus(+Expression, +Number, -Difference) is det.

minus(Expression, 0, Expression) :-
    !.
minus(Expression, Number, Expression - Number).

%!  each(+Rule, +Xs, ?Ys)// is det.
%!  each(+Rule, +Xs, ?Ys, ?Zs)// is det.
%
%   The goals of Rule for each element of the lists in turn.

each(_, [], []) -->
    [].
each(Rule, [X|Xs], [Y|Ys]) -->
    call(Rule, X, Y),
    each(Rule, Xs, Ys).

each(_, [], [], []) -->
    [].
each(Rule, [X|Xs], [Y|Ys], [Z|Zs]) -->
    call(Rule, X, Y, Z),
    each(Rule, Xs, Ys, Zs).

%!  fold(+Operator, +Formula, +Xs, -Result)// is det.
%!  fold(+Operator, +Formula, +Xs, +Ys, -Result)// is det.
%
%   One goal that joins Formula of each element by Operator.

fold(Operator, Formula, Xs, Result) -->
    { maplist(Formula, Xs, Terms),
      joined(Operator, Terms, Expression)
    },
    [Result is Expression].

fold(Operator, Formula, Xs, Ys, Result) -->
    { maplist(Formula, Xs, Ys, Terms),
      joined(Operator, Terms, Expression)
    },
    [Result is Expression].

%!  total(+Feature, +List, ?Sum)// is det.
%
%   The goals that work out sum(Total, Parts) for Feature along List.

total(Feature, List, sum(Total, Parts)) -->
    { windows(Feature, List, Windows) },
    each(kept_part(Feature), Windows, Parts),
    fold(+, =, Parts, Total).

kept_part(Feature, Window, Part) -->
    part(Feature, Window, Expression),
    (   { var(Expression) }
    ->  { Part = Expression }
    ;   [Part is Expression]
    ).

windows(Feature, List, [Window|Windows]) :-
    window(Feature, List, Window),
    !,
    List = [_|Rest],
    windows(Feature, Rest, Windows).
windows(_, _, []).

%!  revised(+Feature, +List0, +List, +Sum0, -Total)// is det.
%
%   The goals that work out the Total of Feature along List, from its Sum0
%   along List0 and the windows in which the lists differ.

revised(Feature, List0, List, sum(Total0, Parts), Total) -->
    { windows(Feature, List0, Windows0),
      windows(Feature, List, Windows)
    },
    changes(Windows0, Windows, Parts, Feature, Total0, Expression),
    [Total is Expression].

changes([], [], [], _, Sum, Sum) -->
    [].
changes([Window0|Windows0], [Window|Windows], [Old|Parts], Feature, Sum0, Sum) -->
    (   { Window0 == Window }
    ->  { Sum1 = Sum0 }
    ;   part(Feature, Window, New),
        { Sum1 = Sum0 - Old + New }
    ),
    changes(Windows0, Windows, Parts, Feature, Sum1, Sum).
