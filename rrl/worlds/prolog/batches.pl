:- module(rrl_batches, []).

/** <module> A batch of episodes, run at once or paused at an outside player's decisions

A Batch is a dict, made by loop.py.
*/

:- set_prolog_flag(optimise, true).
:- use_module('../../prolog/chance').
:- use_module('../../prolog/engine').
:- use_module('../../prolog/table_space').
:- use_module(accounts).
:- use_module(interface).
:- use_module(starts).
:- use_module(turns).

play(_Module, Pairs, Outcomes) :-
    dict_create(Batch, batch, Pairs),
    Seed = Batch.seed,
    drawing_from(seed(Seed), play_batch(Batch, Outcomes)).

play_batch(Batch, Outcomes) :-
    trim_tables,                        % those of libraries
    retractall(rrl_accounts:traced(_)),
    retractall(rrl_accounts:visits(_, _, _)),
    (   Batch.episodes == none
    ->  Seatings = more
    ;   % Drawn before any play, so that all policies get the same starts from one seed.
        seatings(Batch, Batch.starts, Batch.episodes, Seatings)
    ),
    episodes(Seatings, Batch, 0, Outcomes).

seatings(Batch, Given, Count, Seatings) :-
    (   Count =< 0
    ->  Seatings = []
    ;   next_start(Given, Batch, Start, Rest),
        seats(Batch, Start, All),
        (   length(All, Seats),
            Seats > Count
        ->  length(Own, Count),
            append(Own, _, All)
        ;   Own = All
        ),
        append(Own, Later, Seatings),
        length(Own, Taken),
        Fewer is Count - Taken,
        seatings(Batch, Rest, Fewer, Later)
    ).

next_start([Start|Rest], _, Start, Rest).
next_start([], Batch, Start, Rest) :-
    (   Batch.starts = [Start|Rest]
    ->  true
    ;   draw_start(Batch.world, Batch.max_size, Start),
        Rest = []
    ).

% One seating(Start, Order, Seat, Learner) for each team that the player may be.
seats(Batch, Start, Seatings) :-
    get_dict(world, Batch, World),
    (   World = solo(_)
    ->  Seatings = [seating(Start, [agent], agent, all)]
    ;   teams(World, Start, Teams),
        turn_order(Batch.first, Teams, Order),
        findall(Team, ( member(Team, Teams), \+ seat_of(Batch, team, Team, _) ), Free),
        (   Free == []
        ->  Open = Teams
        ;   random_permutation(Free, Open)
        ),
        findall(seating(_, Order, Seat, Learner), learner(Batch.learner, World, Start, Open, Seat, Learner), Seatings),
        share_start(Seatings, Start)
    ).

share_start([], _).
share_start([seating(Start, _, _, _)|Seatings], Start) :-
    share_start(Seatings, Start).

learner(all, _, _, Open, Seat, all) :-
    !,
    member(Seat, Open).
learner(random, World, Start, Open, Seat, agent(Agent)) :-
    !,
    member(Seat, Open),
    roster(World, Start, Seat, Members),
    random_member(_-Agent, Members).
learner(Name, World, Start, _, Seat, agent(Agent)) :-
    (   agent(World, Start, Seat, Agent),
        is_named(Agent, Name)
    ->  true
    ;   reject(none, "teams.learner is ~q, but a start has no such agent", [Name])
    ).

agent(World, State, Team, Agent) :-
    teams(World, State, Teams),
    member(Team, Teams),
    roster(World, State, Team, Members),
    member(_-Agent, Members).

seat_of(Batch, Kind, Term, Player) :-
    get_dict(seats, Batch, Seats),
    member(seat(Kind, Name, Player), Seats),
    is_named(Term, Name).

episodes(Seatings, Batch, Used, Outcomes) :-
    (   ( Seatings == [] ; Used >= Batch.decisions )
    ->  Outcomes = []
    ;   Seatings == more
    ->  next_start([], Batch, Start, _),
        seats(Batch, Start, [Seating|_]),
        episodes([Seating|more], Batch, Used, Outcomes)
    ;   Seatings = [Seating|Later],
        % findall/3 gives the episode's memory back at once.
        findall(Outcome, once(episode(Batch, Seating, Used, Outcome, _)), [Outcome]),
        arg(3, Outcome, Steps),
        Total is Used + max(Steps, 1),
        Outcomes = [Outcome|Rest],
        episodes(Later, Batch, Total, Rest)
    ).

episode(Batch, seating(Start, Order, Seat, Learner), Used, Outcome, State) :-
    _{world: World, limit: limit(Base, PerFact), most_decisions: Most, training: Training} :< Batch,
    arg(1, World, M),
    state_size(World, Start, Size),
    Limit is Base + PerFact*Size,
    MaxSteps is min(Limit, Most - Used),
    players(Batch, Start, Order, Seat, Players),
    Tally = count(0),
    put_dict(_{players: Players, seat: Seat, learner: Learner, teams: Order, max_steps: MaxSteps, scored: last(none),
               guided: Tally},
             Batch, Game),
    (   Training == false,
        limited(M, distance(World, Start, Distance))
    ->  true
    ;   Distance = none
    ),
    play_game(Game, Order, Start, over(Stop, State, Steps)),
    (   Stop == limit,
        Steps == MaxSteps,
        MaxSteps < Limit
    ->  End = budget
    ;   End = Stop
    ),
    pausable(Game, M, settle(Game, End, State, Steps, ending(Result, Return, Score, Share, Trace, Paid))),
    (   get_dict(paused, Batch, true)
    ->  Last = last(Seat, Paid)
    ;   Last = none
    ),
    length(Order, Teams),
    arg(1, Tally, Guided),
    ( get_dict(tells_starts, Batch, true) -> Told = Start ; Told = none ),
    Outcome = outcome(End, Result, Steps, Return, Score, Share, Size, Distance, Trace, Teams, Guided, Told, Last).

players(Batch, _, [Seat], Seat, Players) :-
    _{world: solo(_), player: Own, seats: []} :< Batch,
    !,
    Players = [team(Seat)-Own].
players(Batch, Start, Teams, Seat, Players) :-
    _{world: World, player: Own, opponent: Opponent, seats: Seats} :< Batch,
    findall(Key-Player,
            (   Seats \== [],
                agent(World, Start, _, Agent),
                seat_of(Batch, agent, Agent, Player),
                Key = agent(Agent)
            ;   member(Team, Teams),
                Key = team(Team),
                (   seat_of(Batch, team, Team, Player)
                ->  true
                ;   Team == Seat
                ->  Player = Own
                ;   Player = Opponent
                )
            ;   Key = team(_),          % one that the game brings in later
                Player = Opponent
            ),
            Players),
    forall(member(seat(Kind, Name, _), Seats), must_be_present(Kind, Name, World, Start)).

must_be_present(Kind, Name, World, Start) :-
    (   agent(World, Start, Team, Agent),
        memberchk(Kind-Term, [team-Team, agent-Agent]),
        is_named(Term, Name)
    ->  true
    ;   reject(none, "the config has a section [~w.~w], but a start has no such ~w", [Kind, Name, Kind])
    ).

%!  begin(+Module, +Key, +Pairs, -Event) is semidet.
%!  follow(+Module, +Key, +Pairs, -Event) is semidet.
%!  resume(+Module, +Key, +Index, -Event) is semidet.
%
%   Event is paused(Decision, Seat) or over(Outcome). In between, the global variable Key has the state, and the rest of
%   the episode as a continuation. An engine could keep that too, but would have its own variables, flags and tables.
%   follow/4 starts an episode that goes on with the draws of the last one under Key.

begin(Module, Key, Pairs, Event) :-
    memberchk(seed-Seed, Pairs),
    seed_draws(Key, Seed, _),
    Outside is Seed + 1,
    seed_draws(Module, Outside, _),
    follow(Module, Key, Pairs, Event).

follow(_Module, Key, Pairs, Event) :-
    dict_create(Batch, batch, Pairs),
    draw_for(Key),
    until_pause(first_episode(Batch, Ending), [], Key, Ending, Event).

first_episode(Batch, Outcome-State) :-
    seatings(Batch, Batch.starts, 1, [Seating]),
    episode(Batch, Seating, 0, Outcome, State).

resume(_Module, Key, Index, Event) :-
    nb_getval(Key, episode(_, Index, Frames, Ending)),
    draw_for(Key),
    go_on(Frames, Key, Ending, Event).

% Frame by frame, because call_continuation/1 on them all would leave one more frame behind at each pause.
go_on([], Key, Outcome-State, over(Outcome)) :-
    nb_setval(Key, episode(State, none, [], none)).
go_on([Frame|Later], Key, Ending, Event) :-
    until_pause(call_continuation([Frame]), Later, Key, Ending, Event).

% A global variable copies a term many times faster than the database does.
until_pause(Goal, Later, Key, Ending, Event) :-
    reset(Goal, rrl_pause(Pause-State, Index), Rest),
    (   Rest = call_continuation(First)
    ->  Event = Pause,
        append(First, Later, Frames),
        nb_setval(Key, episode(State, Index, Frames, Ending))
    ;   go_on(Later, Key, Ending, Event)
    ).

abandon(Key, true) :-
    nb_delete(Key),
    forget_draws(Key).

views(World, Key, Views) :-
    nb_getval(Key, episode(State, _, _, _)),
    findall(view(Agent, Team, View), agent_view(World, State, Agent, Team, View), Views).

first_view(World, Key, Team, View) :-
    nb_getval(Key, episode(State, _, _, _)),
    (   agent_view(World, State, _, Team, View)
    ->  true
    ;   View = []
    ).

picture(World, Key, Text) :-
    nb_getval(Key, episode(State, _, _, _)),
    rrl_interface:render(World, State, Text).

advise(World, Name, View, Actions, Index) :-
    arg(1, World, M),
    limited(M, ( draw_for(M), script_index(World, Name, View, Actions, Index) )).
