% The PDDL domain garden.

:- use_module(library(apply)).
:- use_module(library(assoc)).
:- use_module(library(lists)).
:- use_module(library(ordsets)).
:- use_module(library(pairs)).

% What never changes within a task. The first argument is the task; other files may add further tasks.
:- dynamic([
    type_object/2,
    type_place/2,
    type_plant/2,
    type_bed/2,
    static_grows_in/3,
    wanted_gardener_at/2,
    wanted_can_full/1,
    wanted_watered/2,
    unwanted_gardener_at/2,
    unwanted_can_full/1,
    unwanted_watered/2,
    value_path_length/4,
    wantedChoice/2,
    unreachable/1
], [multifile(true), discontiguous(true)]).

:- include('strips.pl').
:- include('tasks.pl').
:- include('tests.pl').
:- include('own_tests.pl').

% pre(State, Action): the legal actions.

pre(State, walk(From, To)) :-
    memberchk(task(Task), State),
    member(gardener_at(From), State),
    value_path_length(Task, From, To, _),
    From \= To,
    type_place(Task, To).

pre(State, fill_can) :- memberchk(gardener_at(well), State), \+ memberchk(can_full, State).

pre(State, water(Plant, Bed)) :-
    memberchk(task(Task), State),
    memberchk(can_full, State),
    member(gardener_at(Bed), State),
    static_grows_in(Task, Plant, Bed).

% effects(Action, Deletes, Adds)
effects(walk(From, To), [gardener_at(From)], [gardener_at(To)]).
effects(fill_can, [], [can_full]).
effects(water(Plant, _), [can_full], [watered(Plant)]).

% conditionalEffect(State, Action, Deletes, Adds)
conditionalEffect(_, _, _, _) :- fail.

% The derived predicates, in the order in which they are worked out.
derivedStrata([]).

% derivedFact(Fact, State)
derivedFact(_, _) :- fail.

% The fluents that a task's goal asks to be true, and to be false.
wanted(Task, gardener_at(X)) :- wanted_gardener_at(Task, X).
wanted(Task, can_full) :- wanted_can_full(Task).
wanted(Task, watered(X)) :- wanted_watered(Task, X).

unwanted(Task, gardener_at(X)) :- unwanted_gardener_at(Task, X).
unwanted(Task, can_full) :- unwanted_can_full(Task).
unwanted(Task, watered(X)) :- unwanted_watered(Task, X).

% step_cost(Cost, E): the cost of the example's action. It is a test too.
step_cost(Cost, E) :-
    member(action(walk(From, To)), E),
    member(task(Task), E),
    value_path_length(Task, From, To, PathLength),
    Cost is PathLength.
step_cost(Cost, E) :- member(action(fill_can), E), Cost is 1.
step_cost(Cost, E) :- member(action(water(_, _)), E), Cost is 1.

% Reaching the goal pays 1. The weight keeps costs small beside that, or a quick dead end would beat a long plan.
parameter(cost_weight, 1.250e-03).

reward(State, Action, Next, Reward) :-
    step_cost(Cost, [action(Action)|State]),
    parameter(cost_weight, Weight),
    (   goal(Next)
    ->  Reward is 1 - Weight * Cost
    ;   Reward is -Weight * Cost
    ).
