% Your own tests. Each takes the example E last, and may call those in tests.pl. With a predicate on/2, for instance:
%
%     in_place(X, E) :- on(X, Y, E), goal_on(X, Y, E).
%
% A policy may use a test once it is among the tests of domain.bias, here as in_place(+Object).
