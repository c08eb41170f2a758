:- module(rrl_turns,
          [ play_game/4,                % +Game, +Order, +Start, -Stop
            play_action/5               % +Game, +Waiting, +Action, -Next, -Stop
          ]).

/** <module> One episode: rounds, turns, modes, sweeps and decisions

A Position is on(State, Steps) while the episode goes on, and then over(End, State, Steps). An Agenda lists the tasks
that are left of the round, and then the next round. Game is a dict of what is fixed for the episode.

If Game's max_steps is `search`, nobody decides: play stops at the next decision, as
waiting(decision(Team, Member, Actions, State, Acted), Agenda), from which any number of actions can be tried.
*/

:- set_prolog_flag(optimise, true).
:- use_module('../../prolog/engine').
:- use_module(interface).
:- use_module(accounts).

%!  play_game(+Game, +Order, +Start, -Stop) is semidet.
%
%   True if an episode in which the teams take turns in Order comes to Stop.

play_game(Game, Order, Start, Stop) :-
    get_dict(world, Game, World),
    arg(1, World, M),
    limited(M, judge(Game, World, Start, 0, Position)),
    get_dict(rounds, Game, Rounds),
    go_on(Position, [round(Order, Rounds, none)], Game, World, Stop).

%!  play_action(+Game, +Waiting, +Action, -Next, -Stop) is semidet.
%
%   True if Action leads from Waiting to the state Next, and play then comes to Stop. Nobody is paid.

play_action(Game, waiting(decision(Team, _-Agent, _, State, Acted), Agenda), Action, Next, Stop) :-
    get_dict(world, Game, World),
    arg(1, World, M),
    limited(M, ( transition(World, State, Agent, Team, Action, Next), judge(Game, World, Next, 1, Position) )),
    note_acted(Action, Acted),
    go_on(Position, Agenda, Game, World, Stop).

go_on(on(State, Steps), [Task|Later], Game, World, Stop) :-
    task(Task, Game, World, State, Steps, Position, Later, Agenda),
    go_on(Position, Agenda, Game, World, Stop).
go_on(over(End, State, Steps), _, _, _, over(End, State, Steps)).
go_on(waiting(Decision), Agenda, Game, _, waiting(Decision, Timeless)) :-
    get_dict(rounds, Game, Rounds),
    timeless(Agenda, Rounds, Timeless).

% The same state in a later round is the same decision.
timeless([Task|Tasks], Rounds, Timeless) :-
    (   Task = round(Order, _, _)
    ->  Timeless = [round(Order, Rounds, none)]
    ;   Timeless = [Task|Rest],
        timeless(Tasks, Rounds, Rest)
    ).

% task(+Task, +Game, +World, +State, +Steps, -Position, +Later, -Agenda)
task(round(Order, Left, StepsBefore), _, _, State, Steps, Position, _, Agenda) :-
    (   Steps == StepsBefore
    ->  Position = over(stuck, State, Steps)
    ;   Left =:= 0
    ->  Position = over(limit, State, Steps)
    ;   Position = on(State, Steps),
        Fewer is Left - 1,
        Agenda = [turns(Order, Order), round(Order, Fewer, Steps)]
    ).
task(turns(Teams, Order), Game, World, State0, Steps, Position, Later, Agenda) :-
    (   Teams = [Team|Others]
    ->  (   in_game(World, State0, Team)
        ->  begin_turn(World, State0, Team, State),
            changed(Game, World, State0, State, Steps, Position),
            get_dict(modes, Game, Modes),
            Agenda = [modes(Modes, Team, Others-Order), turns(Others, Order)|Later]
        ;   Position = on(State0, Steps),
            Agenda = [turns(Others, Order)|Later]
        )
    ;   Position = on(State0, Steps),
        Agenda = Later
    ).
task(modes(Modes, Team, Others), _, _, State, Steps, on(State, Steps), Later, Agenda) :-
    (   Modes = [mode(Name, Sweeps, PlayOut)|Rest]
    ->  Agenda = [sweep(Sweeps, PlayOut, Team), end_mode(Name, Team, Others), modes(Rest, Team, Others)|Later]
    ;   Agenda = Later
    ).
task(end_mode(Name, Team, Others-Order), Game, World, State0, Steps, Position, Agenda, Agenda) :-
    (   World = teams(_, _, _)
    ->  once(( ( member(NextTeam, Others) ; member(NextTeam, Order) ), in_game(World, State0, NextTeam) )),
        end_mode(World, State0, Name, Team, NextTeam, State),
        changed(Game, World, State0, State, Steps, Position)
    ;   Position = on(State0, Steps)
    ).
task(sweep(Left, PlayOut, Team), _, World, State, Steps, on(State, Steps), Later, Agenda) :-
    roster(World, State, Team, Members),
    chances(Members, Team, Acted, [end_sweep(Left, PlayOut, Team, Members, Acted)|Later], Agenda).
task(chance(Team, Member, Acted), Game, World, State, Steps, Position, Agenda, Agenda) :-
    arg(1, World, M),
    pausable(Game, M, chance(Game, World, Team, Member, State, Steps, Position, Acted)).
task(end_sweep(Left, PlayOut, Team, Members, Acted), Game, World, State, Steps, Position, Later, Agenda) :-
    (   Acted == true,
        Left > 1
    ->  Fewer is Left - 1,
        task(sweep(Fewer, PlayOut, Team), Game, World, State, Steps, Position, Later, Agenda)
    ;   Position = on(State, Steps),
        (   Acted-PlayOut == true-true
        ->  Agenda = [play_out(Members, Team)|Later]
        ;   Agenda = Later
        )
    ).
task(play_out(Members, Team), Game, World, State, Steps, Position, Later, Agenda) :-
    arg(1, World, M),
    (   Members = [Member|Others]
    ->  Member = _-Agent,
        (   limited(M, legal_actions(World, State, Agent, Team, Actions)),
            Actions \== [],
            \+ memberchk(pass, Actions)
        ->  pausable(Game, M, act(Game, World, Team, Member, Actions, State, Steps, Position, _)),
            Agenda = [play_out(Members, Team)|Later]
        ;   Position = on(State, Steps),
            Agenda = [play_out(Others, Team)|Later]
        )
    ;   Position = on(State, Steps),
        Agenda = Later
    ).

chances([], _, _, Agenda, Agenda).
chances([Member|Members], Team, Acted, Later, [chance(Team, Member, Acted)|Agenda]) :-
    chances(Members, Team, Acted, Later, Agenda).

chance(Game, World, Team, Member, State, Steps, Position, Acted) :-
    Member = _-Agent,
    legal_actions(World, State, Agent, Team, Actions),
    (   Actions == []
    ->  Position = on(State, Steps)
    ;   act(Game, World, Team, Member, Actions, State, Steps, Position, Acted)
    ).

act(Game, World, Team, Member, Actions, State, Steps, Position, Acted) :-
    get_dict(max_steps, Game, Limit),
    (   Limit == search
    ->  Position = waiting(decision(Team, Member, Actions, State, Acted))
    ;   Steps >= Limit
    ->  Position = over(limit, State, Steps)
    ;   decide(Game, World, Team, Member, Actions, State, Steps, Action, Recorded),
        note_acted(Action, Acted),
        Member = _-Agent,
        transition(World, State, Agent, Team, Action, Next),
        Taken is Steps + 1,
        pay_step(Game, World, State, Member, Team, Actions-Action, Next),
        (   same_term(State, Next)
        ->  Reached = on(Next, Taken)
        ;   judge(Game, World, Next, Taken, Reached)
        ),
        note_step(Game, World, Team, Member, Action, Recorded, Reached, Position)
    ).

% Acted becomes true if somebody in a sweep does more than pass.
note_acted(Action, Acted) :-
    (   Action == pass
    ->  true
    ;   Acted = true
    ).

changed(Game, World, State, Next, Steps, Position) :-
    (   same_term(State, Next)
    ->  Position = on(Next, Steps)
    ;   arg(1, World, M),
        limited(M, judge(Game, World, Next, Steps, Position))
    ).

judge(Game, World, State, Steps, Position) :-
    (   is_goal(World, State)
    ->  Position = over(goal, State, Steps)
    ;   has_failed(World, Game, State)
    ->  Position = over(failure, State, Steps)
    ;   World = teams(_, _, _),
        is_decided(Game, World, State)
    ->  Position = over(goal, State, Steps)
    ;   Position = on(State, Steps)
    ).

has_failed(solo(M), _, State) :-
    is_failure(solo(M), State, _, _).
has_failed(teams(M, AgentFact, TeamFact), Game, State) :-
    get_dict(learner, Game, agent(Agent)),
    get_dict(seat, Game, Seat),
    is_failure(teams(M, AgentFact, TeamFact), State, Agent, Seat).

% The player is out, or is the only one left.
is_decided(Game, World, State) :-
    get_dict(whole_game, Game, true),
    !,
    get_dict(teams, Game, [_, _|_]),
    \+ teams(World, State, [_, _|_]).
is_decided(Game, World, State) :-
    get_dict(seat, Game, Seat),
    get_dict(teams, Game, Teams),
    (   in_game(World, State, Seat)
    ->  Teams = [_, _|_],
        \+ ( member(Team, Teams), Team \== Seat, in_game(World, State, Team) )
    ;   true
    ).
