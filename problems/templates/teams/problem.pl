/*  Two players take one to three stones from a pile in turn. Whoever takes the last one wins.

    A state is a list of views, one for each agent. A view is a list of ground facts:
        a(Agent), t(Team), pile(Stones), and took_last for the winner.
    An agent decides from its own view, so one policy plays every seat.
*/

%!  parameter(?Name, ?Default) is nondet.
%
%   The config can change these, and so can --set parameters.stones=15.

parameter(stones, 11).

%!  initial_state(-Views) is det.
%
%   True if a game may start with Views. It can be random.

initial_state([[a(ann), t(red), pile(Stones)], [a(bob), t(blue), pile(Stones)]]) :-
    parameter(stones, Most),
    random_between(5, Most, Stones).

%!  pre(+Views, +Agent, +Team, -Action) is nondet.
%
%   True if Action is legal for Agent.

pre([View|_], _Agent, _Team, take(Count)) :-
    memberchk(pile(Stones), View),
    between(1, 3, Count),
    Count =< Stones.

%!  delta(+Views, +Agent, +Team, +Action, -Next) is det.
%
%   True if Action leads to Next, which has a view for every agent.

delta(Views, Agent, _Team, take(Count), Next) :-
    maplist(see_taken(Agent, Count), Views, Next).

see_taken(Agent, Count, View, Next) :-
    selectchk(pile(Stones), View, Rest),
    Left is Stones - Count,
    (   Left =:= 0,
        memberchk(a(Agent), View)
    ->  Next = [pile(Left), took_last|Rest]
    ;   Next = [pile(Left)|Rest]
    ).

%!  goal(+Views) is semidet.
%
%   True if the game is over.

goal([View|_]) :-
    memberchk(pile(0), View).

%!  winner(+Views, -Team) is semidet.
%
%   True if Team has won: it gets 1 and the others -1. With no winner it is a draw.

winner(Views, Team) :-
    member(View, Views),
    memberchk(took_last, View),
    memberchk(t(Team), View).

%!  leaves(-Left, +E) is det.
%
%   A test for the tree: true if the action leaves Left stones.
%   Its last argument is the example: the agent's view, and action(Action).

leaves(Left, E) :-
    member(pile(Stones), E),
    member(action(take(Count)), E),
    Left is Stones - Count.

%!  render(+Views) is det.
%
%   Draws the state for rrl play. This is optional.

render([View|_]) :-
    memberchk(pile(Stones), View),
    format("~*c (~d)~n", [Stones, 0'o, Stones]).
