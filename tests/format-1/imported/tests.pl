% The tests derived from the domain. For a predicate p:
%   goal_p   the goal asks for it (goal_not_p: for its negation)
%   open_p   the goal asks for it, and it does not hold yet
%   p_plus   its transitive closure
% unfinished(X) holds if X is the first argument of an open goal.

gardener_at(X, E) :- member(gardener_at(X), E).
goal_gardener_at(X, E) :- member(task(Task), E), wanted_gardener_at(Task, X).
open_gardener_at(X, E) :- goal_gardener_at(X, E), \+ gardener_at(X, E).
grows_in(X, Y, E) :- member(task(Task), E), static_grows_in(Task, X, Y).
can_full(E) :- member(can_full, E).
goal_can_full(E) :- member(task(Task), E), wanted_can_full(Task).
open_can_full(E) :- goal_can_full(E), \+ can_full(E).
watered(X, E) :- member(watered(X), E).
goal_watered(X, E) :- member(task(Task), E), wanted_watered(Task, X).
open_watered(X, E) :- goal_watered(X, E), \+ watered(X, E).
path_length(X, Y, Z, E) :- member(task(Task), E), value_path_length(Task, X, Y, Z).
place(X, E) :- member(task(Task), E), type_place(Task, X).
plant(X, E) :- member(task(Task), E), type_plant(Task, X).
bed(X, E) :- member(task(Task), E), type_bed(Task, X).
is_well(X, _) :- X = well.
