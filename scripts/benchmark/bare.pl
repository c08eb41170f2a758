/*  Random play inside Prolog and nothing else: the baseline for rrl's speed.

        swipl scripts/benchmark/bare.pl -- problems/blocks/blocks.pl blocks=10
        swipl scripts/benchmark/bare.pl -- problems/risk/risk.pl \
            --modes=war,move --sweeps=3,4 --play_out=war board=large

    Each NAME=TERM replaces a parameter. Whole episodes are played until there
    have been enough decisions. A decision lists the legal actions, draws one,
    applies it and tests for the end; no reward or score is asked for, and
    nothing is kept. Loading is not timed.
*/

:- module(bare, []).

:- set_prolog_flag(optimise, true).

:- use_module(library(apply)).
:- use_module(library(error)).
:- use_module(library(lists)).
:- use_module(library(main)).
:- use_module(library(option)).

:- initialization(main, main).

opt_type(decisions, decisions, natural).
opt_type(seed,      seed,      integer).
opt_type(max_steps, max_steps, natural).
opt_type(rounds,    rounds,    natural).
opt_type(modes,     modes,     atom).
opt_type(sweeps,    sweeps,    atom).
opt_type(play_out,  play_out,  atom).

opt_help(help(usage), " -- KNOWLEDGE [option ...] [NAME=TERM ...]").
opt_help(decisions, "Play at least this many (100000)").
opt_help(seed,      "Random seed (0)").
opt_help(max_steps, "One agent: decisions an episode (100)").
opt_help(rounds,    "Teams: rounds an episode (60)").
opt_help(modes,     "Teams: the modes of a turn, with commas (one mode)").
opt_help(sweeps,    "Teams: the limit of each mode, with commas (1)").
opt_help(play_out,  "Teams: the modes that are played out, with commas (none)").

main(Argv) :-
    argv_options(Argv, Positional, Options),
    (   Positional = [File|Overrides]
    ->  load_problem(File, Overrides)
    ;   argv_usage(debug),
        halt(2)
    ),
    game(Options, Game),
    option(decisions(Wanted), Options, 100000),
    option(seed(Seed), Options, 0),
    set_random(seed(Seed)),
    statistics(cputime, Start),
    episodes(Game, Wanted, 0-0, Episodes-Decisions),
    statistics(cputime, End),
    Seconds is End - Start,
    Rate is Decisions/max(Seconds, 1.0e-6),
    format("decisions ~d~nepisodes ~d~ncpu_seconds ~4f~ndecisions_per_second ~0f~n",
           [Decisions, Episodes, Seconds, Rate]).

%!  load_problem(+File, +Overrides) is det.
%
%   Loads File as rrl does, and gives the optional predicates their defaults.

load_problem(File, Overrides) :-
    dynamic(user:parameter/2),
    load_files(user:File, [optimise(true)]),
    maplist(override, Overrides),
    forall(default(Head, Body), define(Head, Body)).

override(Text) :-
    (   term_to_atom(Name=Value, Text),
        retract(user:parameter(Name, _))
    ->  assertz(user:parameter(Name, Value))
    ;   existence_error(parameter, Text)
    ).

default(goal(S), (memberchk(goal(_), S), forall(member(goal(F), S), memberchk(F, S)))).
default(failure(_), fail).
default(begin_turn(S, _, S), true).
default(endmode(S, _, _, _, S), true).

define(Head, Body) :-
    (   current_predicate(_, user:Head)
    ->  true
    ;   assertz(user:(Head :- Body))
    ).

game(Options, teams(Modes, Rounds)) :-
    current_predicate(user:pre/4),
    !,
    option(rounds(Rounds), Options, 60),
    listed(modes, Options, turn, Names),
    listed(sweeps, Options, '1', Limits),
    listed(play_out, Options, '', PlayedOut),
    (   maplist(mode(PlayedOut), Names, Limits, Modes)
    ->  true
    ;   domain_error('a number of sweeps for each mode', Limits)
    ).
game(Options, single(Steps)) :-
    option(max_steps(Steps), Options, 100).

listed(Name, Options, Default, Items) :-
    Option =.. [Name, Text],
    option(Option, Options, Default),
    atomic_list_concat(Items, ',', Text).

mode(PlayedOut, Name, Limit, mode(Name, Sweeps, PlayOut)) :-
    atom_number(Limit, Sweeps),
    (   memberchk(Name, PlayedOut)
    ->  PlayOut = true
    ;   PlayOut = false
    ).

episodes(Game, Wanted, Episodes0-Decisions0, Totals) :-
    (   Decisions0 >= Wanted
    ->  Totals = Episodes0-Decisions0
    ;   Decisions0 =:= 0,
        Episodes0 >= 1000
    ->  existence_error(legal_action, 'any start')
    ;   once(user:initial_state(S)),
        episode(Game, S, Decisions0, Decisions),
        Episodes is Episodes0 + 1,
        episodes(Game, Wanted, Episodes-Decisions, Totals)
    ).

%!  episode(+Game, +Start, +Count0, -Count) is det.
%
%   Plays one episode. Here and below, Count0 and Count are the decisions so far.

episode(single(Steps), S, Count0, Count) :-
    Last is Count0 + Steps,
    steps(S, Last, Count0, Count).
episode(teams(Modes, Rounds), S, Count0, Count) :-
    findall(Team, (member(View, S), memberchk(t(Team), View)), Owners),
    sort(Owners, Teams),
    length(Teams, Size),
    Skipped is random(Size),
    length(Before, Skipped),
    append(Before, After, Teams),
    append(After, Before, Order),
    rounds(Rounds, Order, Modes, S, Count0, Count).

steps(S, Last, Count0, Count) :-
    (   Count0 < Last,
        \+ user:goal(S),
        \+ user:failure(S),
        findall(Action, user:pre(S, Action), Actions),
        draw(Actions, Action),
        user:delta(S, Action, Next)
    ->  Count1 is Count0 + 1,
        steps(Next, Last, Count1, Count)
    ;   Count = Count0
    ).

% Fails if there is no action.
draw(Actions, Action) :-
    length(Actions, Length),
    Length > 0,
    Index is 1 + random(Length),
    Choices =.. [actions|Actions],
    arg(Index, Choices, Action).

% From here on, the state of a finished game is the atom `over`.
rounds(Left, Order, Modes, S, Count0, Count) :-
    turns(Order, Order, Modes, S, Next, Count0, Count1),
    (   Left > 1,
        Next \== over,
        Count1 > Count0
    ->  Left1 is Left - 1,
        rounds(Left1, Order, Modes, Next, Count1, Count)
    ;   Count = Count1
    ).

turns([], _, _, S, S, Count, Count).
turns([Team|Waiting], Order, Modes, S, Next, Count0, Count) :-
    (   S \== over,
        alive(S, Team)
    ->  once(user:begin_turn(S, Team, S1)),
        append(Waiting, Order, Following),
        modes(Modes, Team, Following, S1, S2, Count0, Count1)
    ;   S2 = S,
        Count1 = Count0
    ),
    turns(Waiting, Order, Modes, S2, Next, Count1, Count).

alive(S, Team) :-
    member(View, S),
    memberchk(t(Team), View),
    !.

modes([], _, _, S, S, Count, Count).
modes([mode(Name, Sweeps, PlayOut)|Modes], Team, Following, S, Next, Count0, Count) :-
    sweeps(Sweeps, PlayOut, Team, S, S1, Count0, Count1),
    (   S1 \== over,
        member(NextTeam, Following),
        alive(S1, NextTeam)
    ->  once(user:endmode(S1, Name, Team, NextTeam, S2)),
        modes(Modes, Team, Following, S2, Next, Count1, Count)
    ;   Next = over,
        Count = Count1
    ).

sweeps(Left, PlayOut, Team, S, Next, Count0, Count) :-
    roster(S, Team, Ids),
    sweep(Ids, Team, S, S1, Acted, Count0, Count1),
    (   ( S1 == over ; var(Acted) )
    ->  Next = S1,
        Count = Count1
    ;   Left > 1
    ->  Left1 is Left - 1,
        sweeps(Left1, PlayOut, Team, S1, Next, Count1, Count)
    ;   PlayOut == true
    ->  play_out(Ids, Team, S1, Next, Count1, Count)
    ;   Next = S1,
        Count = Count1
    ).

roster([], _, []).
roster([View|Views], Team, Ids) :-
    (   memberchk(t(Team), View)
    ->  memberchk(a(Id), View),
        Ids = [Id|Rest]
    ;   Ids = Rest
    ),
    roster(Views, Team, Rest).

% Acted stays unbound if every agent passes.
sweep([], _, S, S, _, Count, Count).
sweep([Id|Ids], Team, S, Next, Acted, Count0, Count) :-
    (   S \== over,
        decide(S, Id, Team, Action, S1)
    ->  Count1 is Count0 + 1,
        (   Action == pass
        ->  true
        ;   Acted = true
        ),
        sweep(Ids, Team, S1, Next, Acted, Count1, Count)
    ;   sweep(Ids, Team, S, Next, Acted, Count0, Count)
    ).

play_out([], _, S, S, Count, Count).
play_out([Id|Ids], Team, S, Next, Count0, Count) :-
    (   S \== over,
        \+ user:pre(S, Id, Team, pass),
        decide(S, Id, Team, _, S1)
    ->  Count1 is Count0 + 1,
        play_out([Id|Ids], Team, S1, Next, Count1, Count)
    ;   play_out(Ids, Team, S, Next, Count0, Count)
    ).

decide(S, Id, Team, Action, Next) :-
    findall(Legal, user:pre(S, Id, Team, Legal), Actions),
    draw(Actions, Action),
    user:delta(S, Id, Team, Action, S1),
    (   \+ same_term(S1, S),
        user:goal(S1)
    ->  Next = over
    ;   Next = S1
    ).
