% What every imported domain has in common. A state is an ordered set of task(Id) and the fluents that hold.

%!  delta(+State, +Action, -Next) is semidet.
%   Deletes come first, so a fact that is both deleted and added stays.
delta(State, Action, Next) :-
    effects(Action, Deletes, Adds),
    subtract(State, Deletes, Kept),
    append(Adds, Kept, Facts),
    sort(Facts, Next).

%!  goal(+State) is semidet.
goal(State) :-
    memberchk(task(Task), State),
    \+ unreachable(Task),
    goal_facts(Task, Wanted, Unwanted),
    sort(State, Facts),
    ord_subset(Wanted, Facts),
    ord_disjoint(Unwanted, Facts).

%!  score(+State, -Share) is det.
%   The share of the goal's literals that hold.
score(State, Share) :-
    memberchk(task(Task), State),
    goal_facts(Task, Wanted, Unwanted),
    sort(State, Facts),
    ord_subtract(Wanted, Facts, Missing),
    ord_intersection(Unwanted, Facts, Extra),
    maplist(length, [Wanted, Unwanted, Missing, Extra], [W, U, M, X]),
    Share is 1.0 - (M + X) / max(1, W + U).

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
    render_facts("to undo", Extra).

render_facts(_, []) :-
    !.
render_facts(Label, Facts) :-
    format("  ~w:", [Label]),
    forall(member(Fact, Facts), format(" ~w", [Fact])),
    nl.
