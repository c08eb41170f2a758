:- module(rrl_turns,
          [ play_game/4                 % +Game, +Order, +Start, -Over
          ]).

/** <module> One episode: rounds, turns, modes, sweeps and decisions

A Position is on(State, Steps) while the episode goes on, and then
over(End, State, Steps). Game is a dict of what is fixed for the episode.
*/

:- set_prolog_flag(optimise, true).
:- use_module('../../prolog/engine').
:- use_module(interface).
:- use_module(accounts).

%!  play_game(+Game, +Order, +Start, -Over) is semidet.
%
%   True if Over is the last Position of an episode in which the teams take turns in Order.

play_game(Game, Order, Start, Over) :-
    get_dict(world, Game, World),
    arg(1, World, M),
    limited(M, judge(Game, World, Start, 0, Position)),
    get_dict(rounds, Game, Rounds),
    rounds(Position, Game, Order, Rounds, Over).

rounds(over(End, State, Steps), _, _, _, over(End, State, Steps)).
rounds(on(State, Steps), Game, Order, Left, Over) :-
    (   Left =:= 0
    ->  Over = over(limit, State, Steps)
    ;   turns(Order, Order, Game, on(State, Steps), Position),
        (   Position = on(Same, Steps)
        ->  Over = over(stuck, Same, Steps)
        ;   Fewer is Left - 1,
            rounds(Position, Game, Order, Fewer, Over)
        )
    ).

turns([], _, _, Position, Position).
turns([Team|Later], Order, Game, Position0, Position) :-
    get_dict(world, Game, World),
    (   Position0 = on(State0, Steps),
        in_game(World, State0, Team)
    ->  begin_turn(World, State0, Team, State),
        changed(Game, World, State0, State, Steps, Position1),
        get_dict(modes, Game, Modes),
        modes(Modes, Game, World, Team, Later-Order, Position1, Position2)
    ;   Position2 = Position0
    ),
    turns(Later, Order, Game, Position2, Position).

in_game(solo(_), _, _).
in_game(teams(_, _, TeamFact), State, Team) :-
    Badge =.. [TeamFact, Team],
    member(View, State),
    memberchk(Badge, View),
    !.

modes([], _, _, _, _, Position, Position).
modes([mode(Name, Sweeps, PlayOut)|Modes], Game, World, Team, Later-Order, Position0, Position) :-
    sweeps(Position0, Sweeps, PlayOut, Game, World, Team, Position1),
    (   World = teams(_, _, _),
        Position1 = on(State0, Steps)
    ->  once(( ( member(NextTeam, Later) ; member(NextTeam, Order) ), in_game(World, State0, NextTeam) )),
        end_mode(World, State0, Name, Team, NextTeam, State),
        changed(Game, World, State0, State, Steps, Position2)
    ;   Position2 = Position1
    ),
    modes(Modes, Game, World, Team, Later-Order, Position2, Position).

sweeps(over(End, State, Steps), _, _, _, _, _, over(End, State, Steps)).
sweeps(on(State, Steps), Left, PlayOut, Game, World, Team, Position) :-
    roster(World, State, Team, Members),
    sweep(Members, Game, World, Team, on(State, Steps), Position1, Acted),
    (   Acted \== true
    ->  Position = Position1
    ;   Left > 1
    ->  Fewer is Left - 1,
        sweeps(Position1, Fewer, PlayOut, Game, World, Team, Position)
    ;   PlayOut == true
    ->  play_out(Members, Game, World, Team, Position1, Position)
    ;   Position = Position1
    ).

% Acted becomes true if somebody does more than pass.
sweep([], _, _, _, Position, Position, _).
sweep([Member|Members], Game, World, Team, Position0, Position, Acted) :-
    (   Position0 = on(State, Steps)
    ->  arg(1, World, M),
        pausable(Game, M, chance(Game, World, Team, Member, State, Steps, Position1, Acted)),
        sweep(Members, Game, World, Team, Position1, Position, Acted)
    ;   Position = Position0
    ).

chance(Game, World, Team, Member, State, Steps, Position, Acted) :-
    Member = _-Agent,
    legal_actions(World, State, Agent, Team, Actions),
    (   Actions == []
    ->  Position = on(State, Steps)
    ;   act(Game, World, Team, Member, Actions, State, Steps, Position, Action),
        (   Action == pass
        ->  true
        ;   Acted = true
        )
    ).

play_out([], _, _, _, Position, Position).
play_out([Member|Members], Game, World, Team, Position0, Position) :-
    arg(1, World, M),
    Member = _-Agent,
    (   Position0 = on(State, Steps),
        limited(M, legal_actions(World, State, Agent, Team, Actions)),
        Actions \== [],
        \+ memberchk(pass, Actions)
    ->  pausable(Game, M, act(Game, World, Team, Member, Actions, State, Steps, Position1, _)),
        play_out([Member|Members], Game, World, Team, Position1, Position)
    ;   play_out(Members, Game, World, Team, Position0, Position)
    ).

act(Game, World, Team, Member, Actions, State, Steps, Position, Action) :-
    get_dict(max_steps, Game, Limit),
    (   Steps >= Limit
    ->  Position = over(limit, State, Steps)
    ;   decide(Game, World, Team, Member, Actions, State, Steps, Action, Recorded),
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
