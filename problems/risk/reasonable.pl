% The report's hand-written player. An action is worth its first matching rule.

% Go to war with everything, but only against fewer; fight on until behind.
q(0.1, 1, E) :- action_declarewar(_,_,E), all_in(E), sent_lead(Lead,E), Lead > 0, !.
q(0.1, 1, E) :- action_attack(E), sent_lead(Lead,E), Lead >= 0, !.
q(0.05, 1, E) :- action_retreat(E), sent_lead(Lead,E), Lead < 0, !.

% The front keeps its armies. Inner countries give theirs away, to requesters first.
q(-0.1, 1, E) :- action_movearmy(_,E), enemy(_,_,E), !.
q(0.2, 1, E) :- action_movearmy(Ally,E), armyrequest(Ally,E), !.
q(0.1, 1, E) :- action_movearmy(_,E), !.

% The front asks for armies, and inner countries pass the request on.
q(0.09, 1, E) :- action_requestarmy(E), enemy(_,_,E), !.
q(0.09, 1, E) :- action_requestarmy(E), armyrequest(_,E), !.

q(0.01, 1, E) :- action_pass(E), !.
q(0.0, 1, _).
