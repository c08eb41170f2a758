/*  Prolog's own predicates, as clauses that the compiler takes. This file is read, and never loaded.

    A predicate of one clause is compiled in place of its call, so it must not cut. Its callers decide the modes: var/1,
    nonvar/1 and ground/1 cost nothing, and only the branch that they choose is compiled. Where a term has to be whole
    and is not, the caller stays in Prolog. Goals here never mean a problem's predicates, but for those in call/N.

    Besides what the compiler itself takes, the clauses use:

      - '$length'/3, '$item'/3 and so on, one for each Primitive of cext/program.pxd: two operands, and the result;
      - '$solutions'/3, which is findall/3 for when neither order nor repeats matter;
      - '$give_up', after which Prolog takes the test over. That is how errors are raised.
*/

'$must'(Goal) :- ( Goal -> true ; '$give_up' ).
'$natural'(N) :- ( var(N) -> true ; '$must'(( integer(N), N >= 0 )) ).

ignore(Goal) :- ( call(Goal) -> true ; true ).

% Types and order

integer(X) :- nonvar(X), '$category'(X, 0, 0).
float(X) :- nonvar(X), '$category'(X, 0, 1).
number(X) :- nonvar(X), '$category'(X, 0, C), C =< 1.
atom(X) :- nonvar(X), '$category'(X, 0, 2).
string(X) :- nonvar(X), '$category'(X, 0, 3).
atomic(X) :- nonvar(X), '$category'(X, 0, C), C =< 4.
compound(X) :- nonvar(X), '$category'(X, 0, C), C >= 5.
is_list(X) :- nonvar(X), '$category'(X, 0, C), C >= 4, C =< 5.

X @< Y :- '$order'(X, Y, -1).
X @> Y :- '$order'(X, Y, 1).
X @=< Y :- '$order'(X, Y, Sign), Sign =< 0.
X @>= Y :- '$order'(X, Y, Sign), Sign >= 0.

compare(Order, X, Y) :-
    ( var(Order) -> true ; '$must'(memberchk(Order, [(<), (=), (>)])) ),
    '$order'(X, Y, Sign),
    Place is Sign + 1,
    '$item'([(<), (=), (>)], Place, Order).

% Numbers

succ(X, Y) :-
    '$natural'(X),
    '$natural'(Y),
    ( var(X) -> Y > 0, X is Y - 1 ; Y is X + 1 ).

plus(X, Y, Z) :-
    '$must'(( ( var(X) -> true ; integer(X) ), ( var(Y) -> true ; integer(Y) ), ( var(Z) -> true ; integer(Z) ) )),
    ( var(X) -> X is Z - Y ; var(Y) -> Y is Z - X ; Z is X + Y ).

numlist(Low, High, List) :- '$must'(( integer(Low), integer(High) )), Low =< High, findall(N, between(Low, High, N), List).

sum_list(List, Sum) :- aggregate_all(sum(X), member(X, List), Sum).
sumlist(List, Sum) :- sum_list(List, Sum).
max_list(List, Max) :- aggregate_all(max(X), member(X, List), Found), Max = Found.
min_list(List, Min) :- aggregate_all(min(X), member(X, List), Found), Min = Found.

% Lists

length(List, N) :- '$natural'(N), '$length'(List, 0, N).
reverse(List, Reversed) :- '$reverse'(List, 0, Reversed).
last(List, X) :- length(List, N), Place is N - 1, '$item'(List, Place, X).

nth0(Place, List, X) :-
    (   var(Place)
    ->  length(List, N), Last is N - 1, between(0, Last, Place)
    ;   '$natural'(Place)
    ),
    '$item'(List, Place, X).

nth1(Position, List, X) :-
    (   var(Position)
    ->  length(List, N), between(1, N, Position)
    ;   '$natural'(Position)
    ),
    Place is Position - 1,
    '$item'(List, Place, X).

nextto(X, Y, List) :- nth1(Position, List, X), '$item'(List, Position, Y).

append(Front, Back, List) :-
    (   ground(Front-Back)
    ->  '$join'(Front, Back, List)
    ;   ( ground(Front) -> length(Front, Cut) ; length(List, N), between(0, N, Cut) ),
        '$drop'(List, Cut, Back),
        '$take'(List, Cut, Front)
    ).

append(Lists, List) :- findall(X, ( member(One, Lists), member(X, One) ), List).

select(X, List, Rest) :-
    nth0(Place, List, X),
    '$take'(List, Place, Front),
    Next is Place + 1,
    '$drop'(List, Next, Back),
    '$join'(Front, Back, Rest).

selectchk(X, List, Rest) :- once(select(X, List, Found)), Rest = Found.
delete(List, Pattern, Rest) :- findall(X, ( member(X, List), X \= Pattern ), Rest).

% Lists as sets

subtract(Set, Others, Rest) :- findall(X, ( member(X, Set), \+ member(X, Others) ), Rest).
intersection(Set, Others, Both) :- findall(X, ( member(X, Set), memberchk(X, Others) ), Both).
union(Set, Others, Union) :- subtract(Set, Others, Own), '$join'(Own, Others, Union).
subset(Part, Set) :- forall(member(X, Part), member(X, Set)).
list_to_set(List, Set) :- findall(X, ( nth0(Place, List, X), once(nth0(First, List, X)), First == Place ), Set).

% Sorting

msort(List, Sorted) :- '$sort'(List, 0, Sorted).
sort(List, Set) :- '$sort'(List, 1, Set).
keysort(Pairs, Sorted) :- '$must'('$pairs'(Pairs)), '$sort'(Pairs, 4, Sorted).

sort(Key, Order, List, Sorted) :-
    '$natural'(Key),
    ( member(Name-Way, [(@=<)-0, (@<)-1, (@>=)-2, (@>)-3]), Name == Order -> How is 4 * Key + Way ; '$give_up' ),
    '$sort'(List, How, Sorted).

max_member(Max, List) :- '$sort'(List, 2, [Max|_]).
min_member(Min, List) :- '$sort'(List, 0, [Min|_]).

% Pairs

'$pairs'(Pairs) :- forall(member(Pair, Pairs), Pair = _-_).
pairs_keys(Pairs, Keys) :- '$pairs'(Pairs), findall(Key, member(Key-_, Pairs), Keys).
pairs_values(Pairs, Values) :- '$pairs'(Pairs), findall(Value, member(_-Value, Pairs), Values).

pairs_keys_values(Pairs, Keys, Values) :-
    (   var(Pairs)
    ->  length(Keys, N),
        length(Values, N),
        findall(Key-Value, ( nth0(Place, Keys, Key), '$item'(Values, Place, Value) ), Pairs)
    ;   pairs_keys(Pairs, Keys),
        pairs_values(Pairs, Values)
    ).

% All solutions. Free is the list of the goal's free variables.

'$set'(Template, Goal, Set) :- '$solutions'(Template, call(Goal), List), sort(List, Set).
'$bag'(Template, Goal, Bag) :- findall(Template, call(Goal), Bag).

'$setof'(Free, Template, Goal, Set) :-
    (   ground(Free)
    ->  '$set'(Template, Goal, Found), Found \== []
    ;   '$set'(Free-Template, Goal, Pairs), '$group'(Pairs, Free, Found)
    ),
    Set = Found.

'$bagof'(Free, Template, Goal, Bag) :-
    (   ground(Free)
    ->  '$bag'(Template, Goal, Found), Found \== []
    ;   '$bag'(Free-Template, Goal, Pairs), '$group'(Pairs, Free, Found)
    ),
    Bag = Found.

'$group'(Pairs, Key, Values) :-
    pairs_keys(Pairs, All),
    sort(All, Keys),
    member(Key, Keys),
    findall(Value, member(Key-Value, Pairs), Values).

'$max'(X, Witness, Goal, Result) :-
    '$scored'(X, Witness, Goal, Pairs, Numbers),
    max_list(Numbers, Best),
    memberchk(Best-First, Pairs),
    Result = max(Best, First).

'$min'(X, Witness, Goal, Result) :-
    '$scored'(X, Witness, Goal, Pairs, Numbers),
    min_list(Numbers, Best),
    memberchk(Best-First, Pairs),
    Result = min(Best, First).

% Versions of Prolog differ on an X that is an expression. Equal numbers of two types are left to Prolog too.
'$scored'(X, Witness, Goal, Pairs, Numbers) :-
    findall(X-Witness, ( call(Goal), '$must'(number(X)) ), Pairs),
    pairs_keys(Pairs, Numbers).

% Closures. Those of several clauses are compiled once for each closure that they are given.

include(Goal, List, Included) :- findall(X, ( member(X, List), \+ \+ call(Goal, X) ), Included).
exclude(Goal, List, Excluded) :- findall(X, ( member(X, List), \+ call(Goal, X) ), Excluded).
partition(Goal, List, Included, Excluded) :- include(Goal, List, Yes), exclude(Goal, List, No), Included-Excluded = Yes-No.

maplist(_, []).
maplist(Goal, [X|Xs]) :- call(Goal, X), maplist(Goal, Xs).

maplist(_, [], []).
maplist(Goal, [X|Xs], [Y|Ys]) :- call(Goal, X, Y), maplist(Goal, Xs, Ys).

maplist(_, [], [], []).
maplist(Goal, [X|Xs], [Y|Ys], [Z|Zs]) :- call(Goal, X, Y, Z), maplist(Goal, Xs, Ys, Zs).

foldl(_, [], Value, Value).
foldl(Goal, [X|Xs], Before, Value) :- call(Goal, X, Before, After), foldl(Goal, Xs, After, Value).

foldl(_, [], [], Value, Value).
foldl(Goal, [X|Xs], [Y|Ys], Before, Value) :- call(Goal, X, Y, Before, After), foldl(Goal, Xs, Ys, After, Value).
