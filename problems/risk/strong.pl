% A hand-written player that beats reasonable. An action is worth its first matching rule.

% Go to war with everything against the weakest enemy: when ahead, or when full.
q(1.0, 1, E) :- action_declarewar(_,_,E), all_in(E), weakest_enemy(Held,E), target_armies(Held,E),
    sent_lead(Lead,E), Lead > 0, !.
q(1.0, 1, E) :- action_declarewar(_,_,E), sent(14,E), weakest_enemy(Held,E), target_armies(Held,E), !.

% A retreat costs an army, so keep it for hopeless wars.
q(1.0, 1, E) :- action_retreat(E), sent_lead(Lead,E), Lead =< -10, !.
q(1.0, 1, E) :- action_retreat(E), sent(Sent,E), Sent =< 2, sent_lead(Lead,E), Lead < 0, !.
q(0.5, 1, E) :- action_attack(E), !.

% Inner countries feed the weakest ally on the front, else a requester, else anyone.
q(1.0, 1, E) :- action_movearmy(Ally,E), enemies(0,E), front(Ally,E), weakest_front(Held,E), target_armies(Held,E), !.
q(0.8, 1, E) :- action_movearmy(Ally,E), enemies(0,E), armyrequest(Ally,E), !.
q(0.6, 1, E) :- action_movearmy(_,E), enemies(0,E), !.

% Countries on the front even out among themselves.
q(0.6, 1, E) :- action_movearmy(Ally,E), front(Ally,E), home_lead(Lead,E), Lead >= 2, !.

% The front asks for armies, and inner countries pass the request on.
q(0.4, 1, E) :- action_requestarmy(E), enemy(_,_,E), !.
q(0.4, 1, E) :- action_requestarmy(E), armyrequest(_,E), !.

q(0.2, 1, E) :- action_pass(E), !.
q(0.0, 1, _).
