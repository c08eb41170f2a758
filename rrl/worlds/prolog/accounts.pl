:- module(rrl_accounts,
          [ pausable/3,                 % +Game, +Module, :Goal
            decide/9,                   % +Game, +World, +Team, +Member, +Actions, +State, +Steps, -Action, -Recorded
            pay_step/7,                 % +Game, +World, +State, +Member, +Team, +Actions-Action, +Next
            note_step/8,                % +Game, +World, +Team, +Member, +Action, +Recorded, +Reached, -Position
            settle/5,                   % +Game, +End, +State, +Steps, -Ending
            results/5,                  % +World, +End, +Game, +State, -Results
            end_reward/6                % +Game, +World, +End, +Result, +Steps, -Reward
          ]).

/** <module> What an episode asks of the native action selector: decisions, rewards and scores

A player is player(Number, Kind, Records), where Kind is policy, script(Name),
outside, or asking(Guide, GuideKind, Judge) for a tree that has a guide. Guide
and Judge are numbers of players too.
*/

:- set_prolog_flag(optimise, true).
:- use_module('../../prolog/database').
:- use_module('../../prolog/engine').
:- use_module(interface).

:- dynamic traced/1, visits/3.

%!  pausable(+Game, +Module, :Goal) is semidet.
%
%   As limited/2, for a Goal in which an outside player may be asked. The pause is passed on outside the limit.

:- meta_predicate pausable(+, +, 0).

pausable(Game, M, Goal) :-
    (   get_dict(paused, Game, true)
    ->  limited(M, reset(Goal, rrl_pause(Event, Index), Rest)),
        (   Rest == 0
        ->  true
        ;   shift(rrl_pause(Event, Index)),
            pausable(Game, M, Rest)
        )
    ;   limited(M, Goal)
    ).

%!  decide(+Game, +World, +Team, +Member, +Actions, +State, +Steps, -Action, -Recorded) is det.
%
%   True if Member's player takes Action. Recorded is 1 if that made an example, and else 0. The first clause is a short
%   cut, since many of a team's decisions have one action.

decide(Game, _, _, _, [Only], _, _, Action, Recorded) :-
    get_dict(paused, Game, false),
    \+ get_dict(record, Game, all),
    !,
    Action = Only,
    Recorded = 0.
decide(Game, World, Team, Member, Actions, State, Steps, Action, Recorded) :-
    Member = _-Agent,
    get_dict(players, Game, Players),
    player_of(Players, Agent, Team, player(Number, Kind, Records)),
    get_dict(record, Game, Record),
    (   Records == true,
        is_wanted(Record, World, Actions),
        get_dict(learner, Game, Learner),
        ( Learner == all ; Learner == agent(Agent) )
    ->  Recorded = 1
    ;   Recorded = 0
    ),
    (   Actions = [Action],
        Recorded == 0,
        Kind \== outside
    ->  true
    ;   (   Record == none
        ->  true
        ;   rescore(Game, World, State)
        ),
        (   view(World, State, Member, View)
        ->  true
        ;   View = []
        ),
        arg(1, World, M),
        (   Kind == policy
        ->  Decider = Number,
            Advice = -1
        ;   advice(Kind, Number, Game, World, decision(Agent, Team, Steps, View, Actions), State, Decider, Advice)
        ),
        with_database(M, View, Facts),
        rrl_decide(Decider, Agent, Team, Steps, Advice, Recorded, Facts, Actions, Action)
    ).

% Those of single agents come first.
player_of([Key-Seated|Players], Agent, Team, Player) :-
    (   ( Key = team(Team) ; Key = agent(Agent) )
    ->  Player = Seated
    ;   player_of(Players, Agent, Team, Player)
    ).

is_wanted(choices, _, [_, _|_]).
is_wanted(all, World, Actions) :-
    \+ ( World = teams(_, _, _), Actions == [pass] ).

% advice(+Kind, +Number, +Game, +World, +Decision, +State, -Decider, -Index): Index is -1 if Decider's trees decide.
advice(policy, Number, _, _, _, _, Number, -1).
advice(script(Name), Number, _, World, decision(_, _, _, View, Actions), _, Number, Index) :-
    script_index(World, Name, View, Actions, Index).
advice(outside, Number, Game, _, Decision, State, Number, Index) :-
    get_dict(seat, Game, Seat),
    shift(rrl_pause(paused(Decision, Seat)-State, Index)).
advice(asking(Guide, Kind, Judge), Number, Game, World, Decision, State, Decider, Index) :-
    Decision = decision(_, _, _, View, Actions),
    (   Actions = [_]
    ->  Unsure = 0
    ;   arg(1, World, M),
        with_database(M, View, Facts),
        rrl_unsure(Number, Judge, Facts, Actions, Unsure)
    ),
    (   Unsure > 0
    ->  get_dict(guided, Game, Tally),
        arg(1, Tally, Before),
        Count is Before + 1,
        setarg(1, Tally, Count),
        advice(Kind, Guide, Game, World, Decision, State, Decider, Index)
    ;   Decider = Number,
        Index = -1
    ).

rescore(Game, World, State) :-
    arg(1, World, M),
    (   has(M, score),
        get_dict(scored, Game, Last),
        arg(1, Last, Before),
        \+ same_term(Before, State)
    ->  setarg(1, Last, State),
        shares(Game, World, State, Shares),
        report_shares(Shares)
    ;   true
    ).

report_shares([]).
report_shares([share(Team, _, Share)|Shares]) :-
    rrl_rescore(Team, Share),
    report_shares(Shares).

shares(Game, World, State, Shares) :-
    get_dict(teams, Game, Teams),
    scores(Teams, World, State, Shares, 0, Total),
    (   Teams = [_]
    ->  divide(Shares, 1)
    ;   divide(Shares, Total)
    ).

scores([], _, _, [], Total, Total).
scores([Team|Teams], World, State, [share(Team, Score, _)|Shares], Total0, Total) :-
    (   score(World, State, Team, Given)
    ->  Score = Given
    ;   Score = 0
    ),
    Total1 is Total0 + abs(Score),
    scores(Teams, World, State, Shares, Total1, Total).

divide([], _).
divide([share(_, Score, Share)|Shares], Total) :-
    (   Total =:= 0
    ->  Share = 0.0
    ;   Share is float(Score / Total)
    ),
    divide(Shares, Total).

%!  pay_step(+Game, +World, +State, +Member, +Team, +Actions-Action, +Next) is det.
%
%   Pays every team what the problem's own rewards give it for the step.

pay_step(Game, World, State, Member, Team, Choice, Next) :-
    (   get_dict(own_rewards, Game, true)
    ->  get_dict(teams, Game, Teams),
        \+ ( member(Paid, Teams),
             step_reward(World, State, Member, Team, Choice, Next, Paid, Reward),
             \+ rrl_pay(Paid, Reward, 1)
           )
    ;   true
    ).

%!  note_step(+Game, +World, +Team, +Member, +Action, +Recorded, +Reached, -Position) is det.
%
%   Keeps the optional records of a step. Position is Reached, unless that is a loop.

note_step(Game, World, Team, Member, Action, Recorded, Reached, Position) :-
    get_dict(notes, Game, Notes),
    (   Notes == []
    ->  Position = Reached
    ;   (   memberchk(trace, Notes)
        ->  assertz(traced(Action))
        ;   true
        ),
        (   Reached = on(State, Steps),
            Recorded == 1,
            memberchk(after_action, Notes)
        ->  observe(World, Team, Member, State, Steps)
        ;   true
        ),
        (   Reached = on(State, Steps),
            memberchk(patience(Most), Notes),
            visit(State, Most)
        ->  Position = over(loop, State, Steps)
        ;   Position = Reached
        )
    ).

% Chance can bring a state back any number of times, so a random draw since the last visit starts the count again.
% Most states come up only once, so a first visit saves time and leaves the generator's state unbound.
visit(State, Most) :-
    msort(State, Facts),
    variant_sha1(Facts, Hash),
    (   retract(visits(Hash, Before, Earlier))
    ->  random_property(state(Generator)),
        (   Earlier = Generator
        ->  Count is Before + 1
        ;   Count = 1
        )
    ;   Count = 1
    ),
    assertz(visits(Hash, Count, Generator)),
    Count >= Most.

observe(World, Team, Member, State, Steps) :-
    Member = _-Agent,
    legal_actions(World, State, Agent, Team, Actions),
    (   Actions \== [],
        view(World, State, Member, View)
    ->  arg(1, World, M),
        with_database(M, View, Facts),
        rrl_observe(Agent, Team, Steps, Facts, Actions)
    ;   true
    ).

%!  settle(+Game, +End, +State, +Steps, -Ending) is det.
%
%   Pays the last rewards. Ending is ending(Result, Return, Score, Share, Trace, Paid).

settle(Game, End, State, Steps, ending(Result, Return, Score, Share, Trace, Paid)) :-
    get_dict(world, Game, World),
    get_dict(teams, Game, Teams),
    get_dict(seat, Game, Seat),
    rescore(Game, World, State),
    results(World, End, Game, State, Results),
    memberchk(Seat-Result, Results),
    (   memberchk(End, [limit, loop, budget])
    ->  cut_short(End, Game, World, State, Steps, Terminal)
    ;   Terminal = 1,
        \+ ( member(Team-Its, Results), \+ pay_end(Game, World, End, Team, Its, Steps) ),
        goal_example(Game, World, End, State, Steps)
    ),
    totals(Teams, Paid),
    memberchk(Seat-Return, Paid),
    rrl_settle(Terminal),
    arg(1, World, M),
    (   has(M, score)
    ->  shares(Game, World, State, Shares),
        memberchk(share(Seat, Score, Share), Shares)
    ;   Score = none,
        Share = none
    ),
    (   get_dict(notes, Game, [])
    ->  Trace = []
    ;   findall(Action, retract(traced(Action)), Trace),
        retractall(visits(_, _, _))
    ).

totals([], []).
totals([Team|Teams], [Team-Total|Totals]) :-
    rrl_paid(Team, Total),
    totals(Teams, Totals).

%!  results(+World, +End, +Game, +State, -Results) is det.
%
%   True if Results pairs each team with win, draw or loss.

results(solo(_), End, _, _, [agent-Result]) :-
    (   End == goal
    ->  Result = win
    ;   memberchk(End, [failure, stuck])
    ->  Result = loss
    ;   Result = draw
    ).
results(teams(M, AgentFact, TeamFact), End, Game, State, Results) :-
    World = teams(M, AgentFact, TeamFact),
    get_dict(teams, Game, Teams),
    get_dict(seat, Game, Seat),
    teams(World, State, Left),
    (   memberchk(End, [goal, stuck]),
        (   winner(World, State, Winner)
        ;   Left = [Winner],
            ( Teams = [_, _|_] ; End == goal, \+ has(M, winner) )
        )
    ->  must_be_team(M, Winner, Teams, Left),
        Winners = [Winner]
    ;   Winners = []
    ),
    findall(Team-Result,
            ( member(Team, Teams),
              (   Winners == [Team]
              ->  Result = win
              ;   ( Winners \== [] ; \+ memberchk(Team, Left) ; End-Team == failure-Seat )
              ->  Result = loss
              ;   Result = draw
              )
            ),
            Results).

must_be_team(M, Winner, Teams, Left) :-
    (   ( memberchk(Winner, Teams) ; memberchk(Winner, Left) )
    ->  true
    ;   reject(M:winner(_, _), "winner gives ~p, but the teams are ~p; name one, or fail for a draw", [Winner, Teams])
    ).

% A team's score already tells a learner who is winning, and with far less noise than the final reward.
pay_end(Game, World, End, Team, Result, Steps) :-
    (   end_reward(Game, World, End, Result, Steps, Reward)
    ->  (   World = teams(M, _, _),
            has(M, score)
        ->  rrl_pay(Team, Reward, 0)
        ;   rrl_pay(Team, Reward, 1)
        )
    ;   true
    ).

%!  end_reward(+Game, +World, +End, +Result, +Steps, -Reward) is semidet.
%
%   True if rrl itself pays Reward to a team whose episode ends with Result.

end_reward(Game, World, End, Result, Steps, Reward) :-
    \+ ( get_dict(own_rewards, Game, true), \+ ( World = teams(_, _, _), End == failure ) ),
    \+ ( Steps == 0, get_dict(teams, Game, [_]) ),
    (   World = teams(_, _, _)
    ->  memberchk(Result-Reward, [win-1, draw-0, loss-(-1)])
    ;   Result-Reward = win-1
    ).

cut_short(End, Game, World, State, Steps, Terminal) :-
    get_dict(teams, Game, Teams),
    arg(1, World, M),
    (   End == limit,
        has(M, at_limit)
    ->  Terminal = 1,
        forall(( member(Team, Teams), limit_reward(World, State, Team, Reward) ), rrl_pay(Team, Reward, 1))
    ;   Terminal = 0,
        (   World = solo(_),
            \+ get_dict(record, Game, none)
        ->  observe(World, agent, 1-agent, State, Steps)
        ;   true
        )
    ).

% Andersen and others (2005, section 4.5) also have an example from the goal state, worth nothing.
goal_example(Game, World, End, State, Steps) :-
    (   World-End = solo(_)-goal,
        get_dict(notes, Game, Notes),
        memberchk(goal_examples, Notes),
        legal_actions(World, State, agent, agent, Actions),
        Actions \== []
    ->  decide(Game, World, agent, 1-agent, Actions, State, Steps, _, _)
    ;   true
    ).
