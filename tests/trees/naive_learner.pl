/*  A naive learner of first-order trees: one Prolog query for each test, example and node.

        swipl tests/naive_learner.pl -- KNOWLEDGE BIAS EXAMPLES DEPTH [OPTION...]

    It prints a rule for each leaf, then the line `% examples N leaves N rmse X`.
    It shares no code with rrl. The options are

        lookahead=auto|declared|none    as induction.lookahead; auto by default
        measure=variance|entropy        with entropy, each distinct qvalue is a class
        audit=FILE                      judge the tree in FILE instead of growing one

    FILE holds one term, leaf or node(Body, Yes, No), where Body lists the
    literals from the root on. An audit prints a line for each node, yes-branch
    first: its examples, the best rank of any candidate, and the rank of the
    node's own test (0 at a leaf, -1 if the bias does not allow it).
*/

:- module(naive_learner, []).

:- use_module(library(aggregate)).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module(library(readutil)).

:- initialization(main, main).

:- op(200, fy, +-), op(200, fy, #), op(900, fy, not), op(900, fy, user:not).

:- dynamic option/2, entry/2, parent/2, numeric/2, seen/3.

main :-
    current_prolog_flag(argv, [Knowledge, Bias, File, DepthText|Options]),
    set_prolog_flag(encoding, utf8),
    set_prolog_flag(stack_limit, 8_000_000_000),
    atom_number(DepthText, Depth),
    forall(( member(Option, Options), atomic_list_concat([Key, Value], =, Option) ), assertz(option(Key, Value))),
    load_files(user:Knowledge, []),
    read_bias(Bias),
    read_file_to_terms(File, Facts, []),
    models(Facts, Examples),
    note_constants(Examples),
    root(Path, Scope),
    (   option(audit, TreeFile)
    ->  read_file_to_terms(TreeFile, [Tree], []),
        audit(Tree, Path, Scope, Examples)
    ;   grow(Depth, Path, Scope, Examples, Leaves, Squares),
        length(Examples, Count),
        Error is sqrt(Squares/Count),
        format("% examples ~d leaves ~d rmse ~10f~n", [Count, Leaves, Error])
    ).


                 /*******************************
                 *            READING           *
                 *******************************/

% An example is Value-Facts.
models([], []).
models([begin(model(_))|Terms], [Value-Facts|Examples]) :-
    append(Model, [end(model(_))|Rest], Terms),
    !,
    selectchk(qvalue(Value), Model, Others),
    exclude(bookkeeping, Others, Facts),
    models(Rest, Examples).

bookkeeping(Fact) :-
    functor(Fact, Name, _),
    sub_atom(Name, 0, _, _, rrl_).

read_bias(File) :-
    read_file_to_string(File, Text, []),
    split_string(Text, "\n", "", Lines),
    foldl(bias_line, Lines, none, _).

bias_line(Line, Section, Next) :-
    split_string(Line, "%", " \t\r.", [Text|_]),
    (   Text == ""
    ->  Next = Section
    ;   Section == types,
        Text \== "end(types)"
    ->  type_line(Text),
        Next = types
    ;   term_string(Term, Text, [variable_names(Names), module(naive_learner)]),
        maplist([Name=type(Name)]>>true, Names),
        (   Term = begin(Next)
        ->  true
        ;   Term = end(_)
        ->  Next = none
        ;   assertz(entry(Section, Term)),
            Next = Section
        )
    ).

type_line(Text) :-
    split_string(Text, ":[]", " ", Parts),
    maplist(atom_string, [Type|Rest], Parts),
    (   Rest = [numeric]
    ->  assertz(numeric(Type, learnt))
    ;   Rest = [numeric, Listed, _]
    ->  format(atom(List), "[~w]", [Listed]),
        term_to_atom(Thresholds, List),
        assertz(numeric(Type, Thresholds))
    ;   forall(Rest = [Parent], assertz(parent(Type, Parent)))
    ).

fits(Type, Type).
fits(Type, Wanted) :-
    parent(Type, Parent),
    fits(Parent, Wanted).

% For `#Type`: what the argument is in any example, when the others are free.
note_constants(Examples) :-
    forall(( entry(_, Entry), sub_term(Written, Entry), compound(Written), flat(Written, Test),
             arg(Position, Test, Argument), nonvar(Argument), Argument = #type(Type), \+ numeric(Type, _),
             \+ seen(Test, Position, _)
           ),
           note_constants(Test, Position, Examples)).

note_constants(Test, Position, Examples) :-
    mapargs(freed, Test, Open),
    arg(Position, Open, Constant),
    goal(Open, E, Goal),
    findall(Constant, ( member(_-E, Examples), call(Goal) ), All),
    sort(All, Constants),
    assertz(seen(Test, Position, Constants)).

freed(Argument, Freed) :-
    (   atomic(Argument)
    ->  Freed = Argument
    ;   true
    ).


                 /*******************************
                 *          REFINEMENTS         *
                 *******************************/

% A scope lists the variables in use as Variable-Type. While an entry is filled in, Made lists
% new(Variable, Type), named(Name, Variable) and threshold(Variable, Type).

root(Path, Scope) :-
    findall(Entry, entry(root, Entry), Entries),
    foldl(literal([]), Entries, Path, [], Made),
    introduced(Made, Scope).

%!  refinement(+Scope, -Literals, -New) is nondet.
%
%   True if a node may hold Literals, which put New in use. An open threshold is learnt(Variable).

refinement(Scope, [Comparison], []) :-
    on_variable(Scope, Comparison).
refinement(Scope, Literals, New) :-
    entry(tests, Entry),
    filled(Entry, Scope, [], First, Made),
    introduced(Made, Fresh),
    (   thresholded(Made, Rest),
        Later = []
    ;   \+ option(lookahead, none),
        append(Scope, Fresh, Wider),
        ahead(First, Scope, Fresh, Wider, Rest, Later)
    ),
    append(First, Rest, Literals),
    append(Fresh, Later, New).

ahead(First, Scope, Fresh, Wider, Rest, New) :-
    Fresh \== [],
    \+ option(lookahead, declared),
    \+ is_action(First),
    linked(First, Fresh, Wider, Rest, New),
    include(occurs_in(First-Rest), Scope, Used),
    length(Used, Count),
    Count =< 3.
ahead(First, _, Fresh, Wider, Rest, New) :-
    entry(lookahead, Entry),
    (   Entry = (Pattern -> Then)
    ->  matches(Pattern, First, Names),
        further(Then, Wider, Names, _, Rest, New)
    ;   matches(Entry, First, _),
        linked(First, Fresh, Wider, Rest, New)
    ).

matches(Pattern, Literals, Names) :-
    literal([], Pattern, General, [], Made),
    last(Literals, Last),
    subsumes_term(General, Last),
    General = Last,
    include([named(_, _)]>>true, Made, Names).

linked(_, Fresh, _, [Comparison], []) :-
    on_variable(Fresh, Comparison).
linked(First, Fresh, Wider, Rest, New) :-
    entry(tests, Entry),
    further(Entry, Wider, [], Second, Rest, New),
    \+ is_action(Second),
    Second \== First,
    include(occurs_in(Second), Fresh, [_|_]).

further(Entry, Scope, Names, Second, Literals, New) :-
    filled(Entry, Scope, Names, Second, Made),
    introduced(Made, New),
    thresholded(Made, Comparisons),
    append(Second, Comparisons, Literals).

occurs_in(Term, Variable-_) :-
    contains_var(Variable, Term).

is_action([Literal]) :-
    functor(Literal, Name, _),
    sub_atom(Name, 0, _, _, action_).

introduced([], []).
introduced([Item|Made], Scope) :-
    (   Item = new(Variable, Type)
    ->  Scope = [Variable-Type|Rest]
    ;   Scope = Rest
    ),
    introduced(Made, Rest).

thresholded(Made, []) :-
    \+ memberchk(threshold(_, _), Made).
thresholded(Made, [Comparison]) :-
    member(threshold(Variable, Type), Made),
    on_variable([Variable-Type], Comparison).

on_variable(Scope, Comparison) :-
    member(Variable-Type, Scope),
    numeric(Type, Thresholds),
    (   Thresholds == learnt
    ->  Comparison = learnt(Variable)
    ;   member(Threshold, Thresholds),
        member(Comparison, [Variable >= Threshold, Variable < Threshold])
    ).

filled(Entry, Scope, Names, Literals, Made) :-
    comma_list(Entry, Parts),
    foldl(literal(Scope), Parts, Literals, Names, Made).

literal(Scope, not Entry, \+ Body, Made, Made) :-
    !,
    filled(Entry, Scope, Made, Literals, _),
    comma_list(Body, Literals).
literal(_, Entry, Literal, Made, [threshold(Gap, Type)|Made]) :-
    Entry =.. [Name, Inner],
    memberchk(Name, [over_least, under_greatest]),
    !,
    Inner =.. [Test, #type(Type)],
    Literal =.. [Name, Test, Gap].
literal(Scope, Entry, Literal, Made0, Made) :-
    flat(Entry, Test),
    Test =.. [Name|Modes],
    foldl(argument(Test, Scope), Modes, Arguments, 1-Made0, _-Made),
    Literal =.. [Name|Arguments].

flat(Written, Test) :-
    (   Written =.. [Wrapper, Inner],
        memberchk(Wrapper, [action, goal]),
        callable(Inner)
    ->  Inner =.. [Name|Arguments],
        atomic_list_concat([Wrapper, Name], '_', Flat),
        Test =.. [Flat|Arguments]
    ;   Test = Written
    ).

argument(Test, Scope, Mode, Argument, Position-Made0, Next-Made) :-
    Next is Position + 1,
    (   var(Mode)
    ->  Made = Made0
    ;   Mode = Signed-Number
    ->  once(sub_term(type(Type), Signed)),
        (   memberchk(named(Type-Number, Argument), Made0)
        ->  Made = Made0
        ;   variable(Signed, Scope, Argument, [named(Type-Number, Argument)|Made0], Made)
        )
    ;   Mode = #type(Type),
        numeric(Type, _)
    ->  Made = [threshold(Argument, Type)|Made0]
    ;   Mode = #Listed
    ->  (   is_list(Listed)
        ->  Constants = Listed
        ;   once(seen(Test, Position, Constants))
        ),
        member(Argument, Constants),
        Made = Made0
    ;   atomic(Mode)
    ->  Argument = Mode,
        Made = Made0
    ;   variable(Mode, Scope, Argument, Made0, Made)
    ).

variable(Mode, Scope, Variable, Made, Made) :-
    memberchk(Mode, [+type(Wanted), +-type(Wanted)]),
    member(Variable-Type, Scope),
    fits(Type, Wanted).
variable(Mode, _, Variable, Made, [new(Variable, Type)|Made]) :-
    memberchk(Mode, [type(Type), -type(Type), +-type(Type)]).


                 /*******************************
                 *            QUERIES           *
                 *******************************/

query([], _, true).
query([Literal|Literals], E, (Goal, Goals)) :-
    goal(Literal, E, Goal),
    query(Literals, E, Goals).

goal(\+ Body, E, \+ Goal) :-
    !,
    comma_list(Body, Literals),
    query(Literals, E, Goal).
goal(Comparison, _, Comparison) :-
    is_comparison(Comparison),
    !.
goal(over_least(Test, Gap), E, gap(min, Test, Gap, E)) :-
    !.
goal(under_greatest(Test, Gap), E, gap(max, Test, Gap, E)) :-
    !.
goal(Literal, E, Goal) :-
    Literal =.. [Name|Arguments],
    append(Arguments, [E], All),
    Call =.. [Name|All],
    (   predicate_property(user:Call, number_of_clauses(_)),
        predicate_property(user:Call, implementation_module(user))
    ->  Goal = user:Call
    ;   member(Wrapper, [action, goal]),
        atom_concat(Wrapper, '_', Prefix),
        atom_concat(Prefix, Short, Name)
    ->  Inner =.. [Short|Arguments],
        Fact =.. [Wrapper, Inner],
        Goal = member(Fact, E)
    ;   Goal = member(Literal, E)
    ).

is_comparison(Literal) :-
    functor(Literal, Name, 2),
    memberchk(Name, [<, =<, >, >=, =:=, =\=, =, \=, ==, \==]).

gap(Fold, Test, Gap, E) :-
    call(user:Test, Own, E),
    memberchk(legal(Actions), E),
    selectchk(action(_), E, Rest),
    Extreme =.. [Fold, N],
    aggregate_all(Extreme, ( member(Action, Actions), call(user:Test, N, [action(Action)|Rest]) ), Best),
    Gap is abs(Own - Best).

split(Body, Examples, Yes, No) :-
    query(Body, E, Query),
    partition(passes(E, Query), Examples, Yes, No).

passes(E, Query, _-Facts) :-
    \+ \+ ( E = Facts, call(Query) ).


                 /*******************************
                 *            GROWTH            *
                 *******************************/

%!  candidate(+Path, +Scope, +Examples, -Body, -Wider, -Rank) is nondet.
%
%   True if Body is Path and one more test, and Rank is its gain, less a little for each
%   further literal and new variable.

candidate(Path, Scope, Examples, Body, Wider, Rank) :-
    impurity(Examples, Before),
    refinement(Scope, Literals, New),
    append(Path, Literals, Open),
    closed(Open, Examples, Body),
    split(Body, Examples, Yes, No),
    impurity(Yes, Left),
    impurity(No, Right),
    append(Scope, New, Wider),
    aggregate_all(count, ( member(Test, Literals), Test \= learnt(_), \+ is_comparison(Test) ), Tests),
    length(New, Variables),
    Rank is (Before - Left - Right) * 0.97**max(Tests - 1, 0) * 0.994**Variables.

closed(Open, Examples, Body) :-
    (   append(Front, [learnt(Number)], Open)
    ->  query(Front, E, Query),
        findall(Number, ( member(_-E, Examples), call(Query) ), All),
        sort(All, Thresholds),
        member(Threshold, Thresholds),
        member(Comparison, [Number >= Threshold, Number =< Threshold]),
        append(Front, [Comparison], Body)
    ;   Body = Open
    ).

impurity([], 0) :-
    !.
impurity(Examples, Impurity) :-
    pairs_keys(Examples, Values),
    (   option(measure, entropy)
    ->  length(Values, Count),
        msort(Values, Sorted),
        clumped(Sorted, Classes),
        aggregate_all(sum(N*log(Count/N)), member(_-N, Classes), Impurity)
    ;   mean(Values, Mean),
        squares(Values, Mean, 0, Impurity)
    ).

mean(Values, Mean) :-
    sum_list(Values, Sum),
    length(Values, Count),
    Mean is Sum/Count.

squares([], _, Sum, Sum).
squares([Value|Values], Mean, Sum0, Sum) :-
    Sum1 is Sum0 + (Value - Mean)*(Value - Mean),
    squares(Values, Mean, Sum1, Sum).

grow(Depth, Path, Scope, Examples, Leaves, Squares) :-
    Depth > 0,
    impurity(Examples, Impurity),
    Impurity > 1.0e-9,
    aggregate_all(max(Rank, Body-Wider), candidate(Path, Scope, Examples, Body, Wider, Rank), max(Best, Chosen-Bound)),
    Best > 1.0e-9,
    !,
    split(Chosen, Examples, Yes, No),
    Below is Depth - 1,
    grow(Below, Chosen, Bound, Yes, YesLeaves, YesSquares),
    grow(Below, Path, Scope, No, NoLeaves, NoSquares),
    Leaves is YesLeaves + NoLeaves,
    Squares is YesSquares + NoSquares.
grow(_, Path, _, Examples, 1, Squares) :-
    pairs_keys(Examples, Values),
    length(Values, Count),
    mean(Values, Mean),
    squares(Values, Mean, 0, Squares),
    query(Path, E, Query),
    portray_clause((q(Mean, Count, E) :- Query, !)).

audit(Tree, Path, Scope, Examples) :-
    findall(Rank-(Body-Wider), candidate(Path, Scope, Examples, Body, Wider, Rank), Found),
    sort(1, @>=, [0-none|Found], Ranked),
    Ranked = [Best-_|_],
    length(Examples, Count),
    (   Tree = node(Shared, YesTree, NoTree)
    ->  copy_term(Shared, Given),
        split(Given, Examples, Yes, No),
        (   member(Own-(Body-Wider), Ranked),
            split(Body, Examples, Yes, No),
            same_tests(Body, Given)
        ->  format("~d ~w ~w~n", [Count, Best, Own]),
            audit(YesTree, Given, Wider, Yes),
            audit(NoTree, Path, Scope, No)
        ;   format("~d ~w -1~n", [Count, Best])
        )
    ;   format("~d ~w 0~n", [Count, Best])
    ).

% Unifies the variables of two bodies that differ at most in a last threshold.
same_tests(Body, Given) :-
    maplist(without_threshold, [Body, Given], [Own, Theirs]),
    Own =@= Theirs,
    Own = Theirs.

without_threshold(Body, [Name, Number|Front]) :-
    append(Front, [Last], Body),
    Last =.. [Name, Number, Threshold],
    is_comparison(Last),
    number(Threshold),
    !.
without_threshold(Body, Body).
