% What every imported domain has in common. A state is an ordered set of task(Id) and the fluents that hold.
% A name with a capital letter inside cannot clash with any of the domain's.

%!  delta(+State, +Action, -Next) is semidet.
%   Deletes come first, so a fact that is both deleted and added stays.
delta(State, Action, Next) :-
    effects(Action, Deletes, Adds),
    findall(D-A, conditionalEffect(State, Action, D, A), Pairs),
    pairs_keys_values(Pairs, MoreDeletes, MoreAdds),
    append([Deletes|MoreDeletes], AllDeletes),
    subtract(State, AllDeletes, Kept),
    append([Adds|MoreAdds], AllAdds),
    append(AllAdds, Kept, Facts),
    withDerivedFacts(Facts, Next).

%!  withDerivedFacts(+Facts, -State) is det.
%   State has the other facts, and the derived ones that follow from those.
withDerivedFacts(Facts, State) :-
    derivedStrata(Strata),
    (   Strata == []
    ->  sort(Facts, State)
    ;   exclude(isDerivedFact(Strata), Facts, Others),
        sort(Others, Sorted),
        foldl(addStratumFacts, Strata, Sorted, State)
    ).

isDerivedFact(Strata, Fact) :-
    \+ \+ ( member(_-Kinds, Strata), memberchk(Fact, Kinds) ).

addStratumFacts(Recursion-Kinds, Before, After) :-
    findall(Fact, ( member(Fact, Kinds), derivedFact(Fact, Before) ), Facts),
    sort(Facts, Found),
    ord_union(Before, Found, Grown, New),
    (   Recursion == recursive,
        New \== []
    ->  addStratumFacts(Recursion-Kinds, Grown, After)
    ;   After = Grown
    ).

%!  goal(+State) is semidet.
goal(State) :-
    memberchk(task(Task), State),
    goal_facts(Task, Wanted, Unwanted),
    sort(State, Facts),
    ord_subset(Wanted, Facts),
    ord_disjoint(Unwanted, Facts),
    openGoalChoices(Task, Facts, []).

%!  score(+State, -Share) is det.
%   The share of the goal's literals and disjunctions that hold.
score(State, Share) :-
    memberchk(task(Task), State),
    goal_facts(Task, Wanted, Unwanted),
    findall(Task, goalChoice(Task, _), Choices),
    sort(State, Facts),
    ord_subtract(Wanted, Facts, Missing),
    ord_intersection(Unwanted, Facts, Extra),
    openGoalChoices(Task, Facts, Open),
    maplist(length, [Wanted, Unwanted, Choices, Missing, Extra, Open], [W, U, C, M, X, O]),
    Share is 1.0 - (M + X + O) / max(1, W + U + C).

%!  openGoalChoices(+Task, +Facts, -Open) is det.
%   The disjunctions of the goal that do not hold. Each is or(Branches), and a branch is a list of true(Fact),
%   false(Fact) and further disjunctions.
openGoalChoices(Task, Facts, Open) :-
    findall(Choice, ( goalChoice(Task, Choice), \+ choiceIsMet(Choice, Facts) ), Open).

goalChoice(Task, Choice) :-
    wantedChoice(Task, Choice).
goalChoice(Task, or([])) :-
    unreachable(Task).

choiceIsMet(true(Fact), Facts) :-
    memberchk(Fact, Facts).
choiceIsMet(false(Fact), Facts) :-
    \+ memberchk(Fact, Facts).
choiceIsMet(or(Branches), Facts) :-
    member(Branch, Branches),
    forall(member(Part, Branch), choiceIsMet(Part, Facts)).

goal_facts(Task, Wanted, Unwanted) :-
    findall(Fact, wanted(Task, Fact), True),
    findall(Fact, unwanted(Task, Fact), False),
    sort(True, Wanted),
    sort(False, Unwanted).

%!  index_facts(?Key, ?Fact, +State, -Index) is det.
%   Index holds the facts of State that match Fact, by Key, which shares variables with Fact.
index_facts(Key, Fact, State, Index) :-
    findall(Key-Fact, member(Fact, State), Pairs),
    keysort(Pairs, Sorted),
    group_pairs_by_key(Sorted, Groups),
    ord_list_to_assoc(Groups, Index).

%!  indexed(+Key, ?Fact, +Index) is nondet.
indexed(Key, Fact, Index) :-
    get_assoc(Key, Index, Facts),
    member(Fact, Facts).

%!  render(+State) is det.
render(State) :-
    selectchk(task(Task), State, Fluents),
    goal_facts(Task, Wanted, Unwanted),
    sort(Fluents, Facts),
    ord_subtract(Wanted, Facts, Missing),
    ord_intersection(Unwanted, Facts, Extra),
    format("task ~w~n", [Task]),
    render_facts("true", Facts),
    render_facts("to reach", Missing),
    render_facts("to undo", Extra),
    openGoalChoices(Task, Facts, Open),
    render_facts("to choose", Open).

render_facts(_, []) :-
    !.
render_facts(Label, Facts) :-
    format("  ~w:", [Label]),
    forall(member(Fact, Facts), format(" ~w", [Fact])),
    nl.
