:- module(rrl_interface,
          [ has/2,                      % +Module, ?Hook
            legal_actions/5,            % +World, +State, +Agent, +Team, -Actions
            transition/6,               % +World, +State, +Agent, +Team, +Action, -Next
            is_goal/2,                  % +World, +State
            is_failure/4,               % +World, +State, +Agent, +Team
            winner/3,                   % +World, +State, -Team
            step_reward/8,              % +World, +State, +Member, +Team, +Actions-Action, +Next, +Paid, -Reward
            limit_reward/4,             % +World, +State, +Team, -Reward
            score/4,                    % +World, +State, +Team, -Score
            distance/3,                 % +World, +State, -Steps
            begin_turn/4,               % +World, +State, +Team, -Next
            end_mode/6,                 % +World, +State, +Mode, +Team, +NextTeam, -Next
            script_index/5,             % +World, +Name, +View, +Actions, -Index
            initial_state/2,            % +World, -State
            must_be_start/3,            % +World, +State, +Culprit
            teams/3,                    % +World, +State, -Teams
            in_game/3,                  % +World, +State, +Team
            roster/4,                   % +World, +State, +Team, -Members
            agent_view/5,               % +World, +State, ?Agent, ?Team, -View
            view/4                      % +World, +State, +Member, -View
          ]).

/** <module> The user's predicates, in one shape for one agent and for teams

A World is solo(Module) or teams(Module, AgentFact, TeamFact). A lone agent is
the only member of a team, and both are named `agent`. A Member is
Position-Agent. Every call is guarded, and what it gives back is checked.

Here and in the rest of the episode loop, no conjunction is given to findall/3,
forall/2 or catch/3 at every step: Prolog would compile it each time.
*/

:- set_prolog_flag(optimise, true).
:- use_module('../../prolog/chance').
:- use_module('../../prolog/engine').
:- use_module('../../prolog/lint').

%!  has(+Module, ?Hook) is nondet.
%
%   True if the problem defines the optional predicate Hook. goal_fact(Goal) stands for the config's goal.

:- dynamic has/2.
:- dynamic reserved/1.                  % Fact: example files keep it for themselves

add_hook(Module, Hook, true) :-
    assertz(has(Module, Hook)).

reserve(Predicates, true) :-
    retractall(reserved(_)),
    forall(( member(Name/Arity, Predicates), functor(Fact, Name, Arity) ), assertz(reserved(Fact))).

%!  legal_actions(+World, +State, +Agent, +Team, -Actions) is det.
%
%   True if Actions is the ordered set of what pre gives.

legal_actions(solo(M), State, _, _, Actions) :-
    solutions(M, Action, pre(State, Action), Actions).
legal_actions(teams(M, _, _), State, Agent, Team, Actions) :-
    solutions(M, Action, pre(State, Agent, Team, Action), Actions).

solutions(M, Action, Goal, Actions) :-
    guarded(M:findall(Action, Goal, Found)),
    sort(Found, Actions),
    (   ground(Actions)
    ->  true
    ;   member(Open, Actions),
        \+ ground(Open)
    ->  named_variables(Open, Shown),
        reject(M:Goal, "pre gives the action ~p, which has a variable; bind every argument", [Shown])
    ).

%!  transition(+World, +State, +Agent, +Team, +Action, -Next) is det.
%
%   True if Next is the first state that delta gives.

transition(solo(M), State, _, _, Action, Next) :-
    new_state(M:delta(State, Action, Next), State, Action, Next).
transition(teams(M, _, _), State, Agent, Team, Action, Next) :-
    new_state(M:delta(State, Agent, Team, Action, Next), State, Action, Next).

new_state(Goal, State, Cause, Next) :-
    (   guarded(Goal)
    ->  (   ground_where_changed(State, Next)
        ->  true
        ;   reject_state(Goal, Cause, Next)
        )
    ;   Goal = _:Head,
        functor(Head, Name, _),
        reject(Goal, "~w fails for ~p in the state ~p; it must succeed for every case that can come up",
               [Name, Cause, State])
    ).

% A step of one agent leaves most views as they were, and those need no second look.
ground_where_changed(State, Next) :-
    (   same_term(State, Next)
    ->  true
    ;   State = [View|Views],
        View = [_|_],
        nonvar(Next),
        Next = [NewView|NewViews]
    ->  (   same_term(View, NewView)
        ->  true
        ;   ground(NewView)
        ),
        ground_where_changed(Views, NewViews)
    ;   is_list(Next),
        ground(Next)
    ).

reject_state(Goal, Cause, State) :-
    Goal = M:Head,
    functor(Head, Name, _),
    (   is_list(State),
        ( member(View, State), is_list(View), member(Part, View) ; member(Part, State) ),
        \+ ground(Part)
    ->  named_variables(Part, Shown),
        (   binding_deletes(M, [_|_])
        ->  Remedy = "delete/3 binds none, so use selectchk(Fact, List, Rest)"
        ;   Remedy = "bind it"
        ),
        reject(Goal, "~w for ~p leaves a variable in the state, in ~p; ~w", [Name, Cause, Shown, Remedy])
    ;   named_variables(State, Shown),
        reject(Goal, "~w for ~p gives ~p; a state must be a list, with no variable", [Name, Cause, Shown])
    ).

%!  is_goal(+World, +State) is semidet.
%
%   True if goal/1 holds. Without one, State must have goal(Fact) facts, and each Fact too.

is_goal(World, State) :-
    arg(1, World, M),
    (   has(M, goal)
    ->  guarded(M:goal(State)),
        !
    ;   memberchk(goal(_), State),
        \+ ( member(goal(Fact), State), \+ memberchk(Fact, State) )
    ).

%!  is_failure(+World, +State, ?Agent, ?Team) is semidet.
%
%   True if the problem says that the agent has failed.

is_failure(solo(M), State, _, _) :-
    optional(M, failure, failure(State)).
is_failure(teams(M, _, _), State, Agent, Team) :-
    optional(M, failure, failure(State, Agent, Team)).

optional(M, Hook, Goal) :-
    has(M, Hook),
    guarded(M:Goal),
    !.

optional_number(M, Hook, Goal, Number) :-
    optional(M, Hook, Goal),
    (   number(Number),
        abs(Number) < inf
    ->  true
    ;   named_variables(Number, Shown),
        reject(M:Goal, "~w gives ~p; it must give a number", [Hook, Shown])
    ).

%!  winner(+World, +State, -Team) is semidet.
%
%   True if the problem names Team as the winner.

winner(teams(M, _, _), State, Team) :-
    optional(M, winner, winner(State, Team)),
    (   ground(Team)
    ->  true
    ;   reject(M:winner(_, _), "winner leaves the team unbound; name it, or fail for a draw", [])
    ).

%!  step_reward(+World, +State, +Member, +Team, +Actions-Action, +Next, +Paid, -Reward) is semidet.
%
%   True if the team Paid gets Reward when Member of Team takes Action.

step_reward(World, State, Member, Team, Actions-Action, Next, Paid, Reward) :-
    arg(1, World, M),
    (   has(M, r)
    ->  Paid == Team,
        view(World, State, Member, View),
        optional_number(M, r, r(Reward, [action(Action), legal(Actions)|View]), Reward)
    ;   World = solo(_)
    ->  optional_number(M, reward, reward(State, Action, Next, Reward), Reward)
    ;   Member = _-Agent,
        optional_number(M, reward, reward(State, Agent, Team, Action, Next, Paid, Reward), Reward)
    ).

%!  limit_reward(+World, +State, +Team, -Reward) is semidet.
%
%   True if Team gets Reward when the episode stops at its limit.

limit_reward(solo(M), State, _, Reward) :-
    optional_number(M, at_limit, at_limit(State, Reward), Reward).
limit_reward(teams(M, _, _), State, Team, Reward) :-
    optional_number(M, at_limit, at_limit(State, Team, Reward), Reward).

%!  score(+World, +State, +Team, -Score) is semidet.
%
%   True if the problem gives Team this Score.

score(solo(M), State, _, Score) :-
    optional_number(M, score, score(State, Score), Score).
score(teams(M, _, _), State, Team, Score) :-
    optional_number(M, score, score(State, Team, Score), Score).

%!  distance(+World, +State, -Steps) is semidet.
%
%   True if the problem says that a lone agent is Steps from the goal.

distance(solo(M), State, Steps) :-
    optional_number(M, distance, distance(State, Steps), Steps).

%!  begin_turn(+World, +State, +Team, -Next) is det.
%
%   True if Next is the state in which Team's turn starts.

begin_turn(World, State, Team, Next) :-
    (   World = teams(M, _, _),
        has(M, begin_turn)
    ->  limited(M, new_state(M:begin_turn(State, Team, Next), State, Team, Next))
    ;   Next = State
    ).

%!  end_mode(+World, +State, +Mode, +Team, +NextTeam, -Next) is det.
%
%   True if Next is the state after Team ends Mode.

end_mode(World, State, Mode, Team, NextTeam, Next) :-
    (   World = teams(M, _, _),
        has(M, endmode)
    ->  limited(M, new_state(M:endmode(State, Mode, Team, NextTeam, Next), State, Mode, Next))
    ;   Next = State
    ).

%!  script_index(+World, +Name, +View, +Actions, -Index) is det.
%
%   True if the script Name picks the action at Index, counted from 0.

script_index(World, Name, View, Actions, Index) :-
    arg(1, World, M),
    Script = M:script(Name, View, Actions, Action),
    % The guard covers the check too, since a script may give illegal actions without end.
    (   catch(legal_pick(Script, Action, Actions, Index), Error, throw(blame(Script, Error)))
    ->  true
    ;   reject(M:script(_, _, _, _), "the script ~q picks none of the legal actions ~p", [Name, Actions])
    ).

legal_pick(Script, Action, Actions, Index) :-
    call(Script),
    nth0(Index, Actions, Action).

%!  initial_state(+World, -State) is det.
%
%   True if State is a start that the problem draws.

initial_state(World, State) :-
    arg(1, World, M),
    limited(M, new_state(M:initial_state(State), [], 'a start', State)),
    must_be_start(World, State, M:initial_state(_)).

%!  must_be_start(+World, +State, +Culprit) is det.
%
%   Rejects, at Culprit, a State that cannot start an episode.

must_be_start(solo(_), State, Culprit) :-
    must_be_facts(State, Culprit).
must_be_start(teams(_, AgentFact, TeamFact), State, Culprit) :-
    forall(member(View, State),
           (   is_list(View),
               named(AgentFact, View, _),
               named(TeamFact, View, _)
           ->  must_be_facts(View, Culprit)
           ;   reject(Culprit, "each agent needs a list of facts with ~q(Id) and ~q(Team), unlike ~p",
                      [AgentFact, TeamFact, View])
           )),
    findall(Agent, ( member(View, State), named(AgentFact, View, Agent) ), Agents),
    (   State \== [],
        is_set(Agents)
    ->  true
    ;   reject(Culprit, "a start needs agents, each with a name of its own, unlike ~p", [Agents])
    ).

must_be_facts([], _).
must_be_facts([Fact|Facts], Culprit) :-
    (   callable(Fact),
        \+ ( Fact = [_|_], is_list(Fact) ),
        \+ reserved(Fact)
    ->  must_be_facts(Facts, Culprit)
    ;   reject(Culprit, "~p cannot be a fact of a state; give it a name that rrl does not use itself", [Fact])
    ).

%!  named(+Name, +View, ?Value) is semidet.
%
%   True if the first fact Name(_) of View has Value. A step asks this many times, so each Name gets a clause of its
%   own, which is several times as quick as memberchk/2. That is left to raise the error if View is not a list.

:- dynamic named/3.

add_name(Name, true) :-
    Wanted =.. [Name, Found],
    (   clause(named(Name, _, _), _)
    ->  true
    ;   assertz(( named(Name, View, Value) :-
                      (   View = [Fact|Facts]
                      ->  ( Fact = Wanted -> Value = Found ; named(Name, Facts, Value) )
                      ;   memberchk(_, View)
                      ) ))
    ).

%!  teams(+World, +State, -Teams) is det.
%
%   True if Teams is the ordered set of those that have an agent.

teams(solo(_), _, [agent]).
teams(teams(_, _, TeamFact), State, Teams) :-
    findall(Team, ( member(View, State), named(TeamFact, View, Team) ), All),
    sort(All, Teams).

%!  in_game(+World, +State, +Team) is semidet.
%
%   True if Team has an agent.

in_game(solo(_), _, _).
in_game(teams(_, _, TeamFact), State, Team) :-
    member(View, State),
    named(TeamFact, View, Team),
    !.

%!  roster(+World, +State, +Team, -Members) is det.
%
%   True if Members are Team's agents, in the order of State.

roster(solo(_), _, _, [1-agent]).
roster(teams(_, AgentFact, TeamFact), State, Team, Members) :-
    members(State, 1, AgentFact, TeamFact, Team, Members).

members([], _, _, _, _, []).
members([View|Views], Position, AgentFact, TeamFact, Team, Members) :-
    (   named(TeamFact, View, Team),
        named(AgentFact, View, Agent)
    ->  Members = [Position-Agent|Rest]
    ;   Members = Rest
    ),
    Next is Position + 1,
    members(Views, Next, AgentFact, TeamFact, Team, Rest).

%!  agent_view(+World, +State, ?Agent, ?Team, -View) is nondet.
%
%   True if Agent of Team has this View, in the order of State.

agent_view(solo(_), State, agent, agent, State).
agent_view(teams(_, AgentFact, TeamFact), State, Agent, Team, View) :-
    member(View, State),
    named(TeamFact, View, Team),
    named(AgentFact, View, Agent).

%!  view(+World, +State, +Member, -View) is semidet.
%
%   Fails if the agent has left the game. It is most likely where the roster saw it.

view(solo(_), State, _, State).
view(teams(_, AgentFact, _), State, Position-Agent, View) :-
    (   nth1(Position, State, View)
    ;   member(View, State)
    ),
    named(AgentFact, View, Agent),
    !.

%!  render(+World, +State, -Text) is det.
%
%   True if Text is the problem's own picture of State, or else its facts.

render(World, State, Text) :-
    arg(1, World, M),
    (   has(M, render)
    ->  limited(M, ( draw_for(M), with_output_to(string(Text), ignore(guarded(M:render(State)))) ))
    ;   World = solo(_)
    ->  format(string(Text), "~q~n", [State])
    ;   with_output_to(string(Text), forall(member(View, State), format("~q~n", [View])))
    ).
