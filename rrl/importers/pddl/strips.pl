% What every imported domain has in common. A state is an ordered set of task(Id) and the fluents that hold.

%!  delta(+State, +Action, -Next) is semidet.
%   Deletes come first, so a fact that is both deleted and added stays.
delta(State, Action, Next) :-
    effects(Action, Deletes, Adds),
    findall(D-A, conditional_effect(State, Action, D, A), Pairs),
    pairs_keys_values(Pairs, MoreDeletes, MoreAdds),
    append([Deletes|MoreDeletes], AllDeletes),
    subtract(State, AllDeletes, Kept),
    append([Adds|MoreAdds], AllAdds),
    append(AllAdds, Kept, Facts),
    with_derived_facts(Facts, Next).

%!  with_derived_facts(+Facts, -State) is det.
%   State has the other facts, and the derived ones that follow from those.
with_derived_facts(Facts, State) :-
    derived_strata(Strata),
    (   Strata == []
    ->  sort(Facts, State)
    ;   exclude(is_derived_fact(Strata), Facts, Others),
        sort(Others, Sorted),
        foldl(add_stratum_facts, Strata, Sorted, State)
    ).

is_derived_fact(Strata, Fact) :-
    \+ \+ ( member(_-Kinds, Strata), memberchk(Fact, Kinds) ).

add_stratum_facts(Recursion-Kinds, Before, After) :-
    findall(Fact, ( member(Fact, Kinds), derived_fact(Fact, Before) ), Facts),
    sort(Facts, Found),
    ord_union(Before, Found, Grown, New),
    (   Recursion == recursive,
        New \== []
    ->  add_stratum_facts(Recursion-Kinds, Grown, After)
    ;   After = Grown
    ).

%!  goal(+State) is semidet.
goal(State) :-
    memberchk(task(Task), State),
    \+ unreachable(Task),
    goal_facts(Task, Wanted, Unwanted),
    sort(State, Facts),
    ord_subset(Wanted, Facts),
    ord_disjoint(Unwanted, Facts),
    open_goal_choices(Task, Facts, []).

%!  score(+State, -Share) is det.
%   The share of the goal's literals and disjunctions that hold.
score(State, Share) :-
    memberchk(task(Task), State),
    goal_facts(Task, Wanted, Unwanted),
    findall(Task, wanted_choice(Task, _), Choices),
    sort(State, Facts),
    ord_subtract(Wanted, Facts, Missing),
    ord_intersection(Unwanted, Facts, Extra),
    open_goal_choices(Task, Facts, Open),
    maplist(length, [Wanted, Unwanted, Choices, Missing, Extra, Open], [W, U, C, M, X, O]),
    Share is 1.0 - (M + X + O) / max(1, W + U + C).

%!  open_goal_choices(+Task, +Facts, -Open) is det.
%   The disjunctions of the goal that do not hold. Each is or(Branches), and a branch is a list of true(Fact),
%   false(Fact) and further disjunctions.
open_goal_choices(Task, Facts, Open) :-
    findall(Choice, ( wanted_choice(Task, Choice), \+ choice_is_met(Choice, Facts) ), Open).

choice_is_met(true(Fact), Facts) :-
    memberchk(Fact, Facts).
choice_is_met(false(Fact), Facts) :-
    \+ memberchk(Fact, Facts).
choice_is_met(or(Branches), Facts) :-
    member(Branch, Branches),
    forall(member(Part, Branch), choice_is_met(Part, Facts)).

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
    open_goal_choices(Task, Facts, Open),
    render_facts("to choose", Open).

render_facts(_, []) :-
    !.
render_facts(Label, Facts) :-
    format("  ~w:", [Label]),
    forall(member(Fact, Facts), format(" ~w", [Fact])),
    nl.
