/*  Tests on exact army counts, for risk.bias and the named policies.

    Each has at most one answer. A test of the action fails where it does not
    apply: a pass has no target.
*/

%!  enemies(?Count, +Example) is semidet.
%!  allies(?Count, +Example) is semidet.
%!  fronts(?Count, +Example) is semidet.
%!  requests(?Count, +Example) is semidet.
%
%   True if Count neighbours are enemies, allies, allies on the front, or
%   allies that want an army.

enemies(Count, E) :-
    aggregate_all(count, member(enemy(_, _), E), Count).

allies(Count, E) :-
    aggregate_all(count, member(ally(_, _), E), Count).

fronts(Count, E) :-
    aggregate_all(count, member(front(_), E), Count).

requests(Count, E) :-
    aggregate_all(count, member(armyrequest(_), E), Count).

%!  strongest_enemy(?Armies, +Example) is semidet.
%!  weakest_enemy(?Armies, +Example) is semidet.
%!  weakest_front(?Armies, +Example) is semidet.
%
%   True if Armies is the most or fewest that an enemy holds, or the fewest
%   that an ally on the front holds.

strongest_enemy(Armies, E) :-
    aggregate_all(max(Held), member(enemy(_, Held), E), Armies).

weakest_enemy(Armies, E) :-
    aggregate_all(min(Held), member(enemy(_, Held), E), Armies).

weakest_front(Armies, E) :-
    aggregate_all(min(Held), front_armies(Held, E), Armies).

front_armies(Armies, E) :-
    member(front(Country), E),
    member(ally(Country, Armies), E).

%!  sent(?Armies, +Example) is semidet.
%
%   True if the action sends Armies to war, or they are at war already.

sent(Armies, E) :-
    member(action(declarewar(_, Armies)), E).
sent(Armies, E) :-
    member(war(_, Armies), E).

%!  all_in(+Example) is semidet.
%
%   True if the action sends every army but one to war.

all_in(E) :-
    member(action(declarewar(_, Sent)), E),
    member(armies(Armies), E),
    Sent =:= Armies - 1.

%!  target_armies(?Armies, +Example) is semidet.
%
%   True if the country that the action fights or supplies holds Armies.

target_armies(Armies, E) :-
    member(action(declarewar(Country, _)), E),
    member(enemy(Country, Armies), E).
target_armies(Armies, E) :-
    member(war(Country, _), E),
    member(enemy(Country, Armies), E).
target_armies(Armies, E) :-
    member(action(movearmy(Country)), E),
    member(ally(Country, Armies), E).

%!  sent_lead(?Lead, +Example) is semidet.
%!  home_lead(?Lead, +Example) is semidet.
%
%   True if the armies sent, or those at home, outnumber the target's by Lead.

sent_lead(Lead, E) :-
    sent(Sent, E),
    target_armies(Held, E),
    Lead is Sent - Held.

home_lead(Lead, E) :-
    member(armies(Armies), E),
    target_armies(Held, E),
    Lead is Armies - Held.

%!  front_target_armies(?Armies, +Example) is semidet.
%
%   True if the action supplies an ally on the front that holds Armies.

front_target_armies(Armies, E) :-
    member(action(movearmy(Country)), E),
    member(front(Country), E),
    member(ally(Country, Armies), E).

%!  lead_over_weakest(?Lead, +Example) is semidet.
%!  lead_over_strongest(?Lead, +Example) is semidet.
%
%   True if the armies at home outnumber the weakest or strongest enemy's by Lead.

lead_over_weakest(Lead, E) :-
    member(armies(Armies), E),
    weakest_enemy(Held, E),
    Lead is Armies - Held.

lead_over_strongest(Lead, E) :-
    member(armies(Armies), E),
    strongest_enemy(Held, E),
    Lead is Armies - Held.
