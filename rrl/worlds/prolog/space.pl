:- module(rrl_space, []).

/** <module> The states that a search has met, and their successors

A node is node(Teams, Stop): the teams in the standard order, and where turns.pl stops. Two tries give a node's number
by its key, and the node by its number.
*/

:- set_prolog_flag(optimise, true).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [member/2, nth0/3]).
:- use_module('../../prolog/chance').
:- use_module('../../prolog/engine').
:- use_module(accounts).
:- use_module(arithmetic_draws).
:- use_module(interface).
:- use_module(outcomes).
:- use_module(starts).
:- use_module(turns).

:- dynamic space/4,                     % Id, Game, Numbers, Nodes
           twin/3.                      % Nodes, Number, Node: another order of that state's facts

open_space(Module, Id, Pairs, true) :-
    list_arithmetic_draws(Module),
    dict_create(Game, game, Pairs),
    trie_new(Numbers),
    trie_new(Nodes),
    assertz(space(Id, Game, Numbers, Nodes)).

close_space(Id, true) :-
    forall(retract(space(Id, _, Numbers, Nodes)), ( retractall(twin(Nodes, _, _)), trie_destroy(Numbers), trie_destroy(Nodes) )).

%!  draw_starts(+Module, +Id, +Known, +Seed, +Count, -Reply) is semidet.
%!  successors(+Module, +Id, +Known, +Most, +States, -Reply) is semidet.
%!  enter(+Module, +Id, +Known, +Start, -Reply) is semidet.
%!  follow(+Module, +Id, +Known, +Moves, -Reply) is semidet.
%
%   Known is how many states there are so far. Reply is the answer, and a description of each new state.

draw_starts(_Module, Id, Known, Seed, Count, reply(Starts, New)) :-
    space(Id, Game, Numbers, Nodes),
    Table = table(Numbers, Nodes, Known, 0),
    drawing_from(seed(Seed), findall(Start, ( between(1, Count, _), start(Game, Table, Start) ), Starts)),
    new_states(Game, Table, Known, New).

enter(_Module, Id, Known, State, reply(Number, New)) :-
    space(Id, Game, Numbers, Nodes),
    Table = table(Numbers, Nodes, Known, 0),
    drawing_from(seed(0), first_node(Game, State, Table, Number)),
    new_states(Game, Table, Known, New).

start(Shared, Table, start(Number, Size)) :-
    _{world: World, max_size: Largest} :< Shared,
    draw_start(World, Largest, State),
    state_size(World, State, Size),
    first_node(Shared, State, Table, Number).

first_node(Shared, State, Table, Number) :-
    _{world: World, first: First} :< Shared,
    teams(World, State, Teams),
    (   World = solo(_)
    ->  Order = Teams
    ;   turn_order(First, Teams, Order)
    ),
    game(Shared, Teams, Game),
    once(play_game(Game, Order, State, Stop)),
    number_of(Game, node(Teams, Stop), Table, Number).

game(Shared, Teams, Game) :-
    Teams = [Seat|_],
    put_dict(_{teams: Teams, seat: Seat}, Shared, Game).

successors(_Module, Id, Known, Most, States, reply(Successors, Exact, New)) :-
    space(Id, Game, Numbers, Nodes),
    Table = table(Numbers, Nodes, Known, 0),
    get_dict(samples, Game, Parts),
    with_listed_draws(drawing_from(seed(0), expand(States, Most, Game, Table, Parts, Successors, Exact))),
    new_states(Game, Table, Known, New),
    ignore(Exact = true).

follow(_Module, Id, Known, Moves, reply(Successors, Exact, New)) :-
    space(Id, Game, Numbers, Nodes),
    Table = table(Numbers, Nodes, Known, 0),
    with_listed_draws(drawing_from(seed(0), maplist(one_move(Game, Table, Exact), Moves, Successors))),
    new_states(Game, Table, Known, New),
    ignore(Exact = true).

one_move(Shared, Table, Exact, Number-Index, Successors) :-
    Table = table(_, Nodes, _, _),
    trie_lookup(Nodes, Number, node(Teams, Waiting)),
    game(Shared, Teams, Game),
    Waiting = waiting(decision(_, _, Actions, _, _), _),
    nth0(Index, Actions, Action),
    get_dict(samples, Game, Parts),
    once(by_action([Action], Game, Waiting, Table, Parts, [Successors], Exact)).

expand([], _, _, _, _, [], _).
expand([Number|Numbers], Most, Shared, Table, Parts, [Successors|Rest], Exact) :-
    Table = table(_, Nodes, _, _),
    trie_lookup(Nodes, Number, node(Teams, Waiting)),
    game(Shared, Teams, Game),
    Waiting = waiting(decision(_, _, Actions, _, _), _),
    % findall/3 gives the memory of each state back at once.
    findall(Own-IsExact, once(by_action(Actions, Game, Waiting, Table, Parts, Own, IsExact)), [Successors-Exact]),
    (   arg(3, Table, Count),
        Count > Most
    ->  Rest = []
    ;   expand(Numbers, Most, Shared, Table, Parts, Rest, Exact)
    ).

by_action([], _, _, _, _, [], _).
by_action([Action|Actions], Game, Waiting, Table, Parts, [Successors|Rest], Exact) :-
    outcomes(Parts, Outcome, outcome(Game, Waiting, Action, Outcome), Outcomes, IsListed),
    (   IsListed == true
    ->  true
    ;   Exact = false
    ),
    get_dict(teams, Game, Teams),
    findall(to(Chance, Number, Rewards),
            ( member(Chance-(Stop-Rewards), Outcomes), number_of(Game, node(Teams, Stop), Table, Number) ),
            Successors),
    by_action(Actions, Game, Waiting, Table, Parts, Rest, Exact).

outcome(Game, Waiting, Action, Stop-Rewards) :-
    get_dict(world, Game, World),
    get_dict(teams, Game, Teams),
    arg(1, World, M),
    play_action(Game, Waiting, Action, Next, Stop),
    Waiting = waiting(decision(Team, Member, Actions, State, _), _),
    limited(M, findall(Reward,
                       ( member(Paid, Teams),
                         ( step_reward(World, State, Member, Team, Actions-Action, Next, Paid, Step) -> true ; Step = 0 ),
                         ( last_reward(Stop, Game, World, Paid, Last) -> true ; Last = 0 ),
                         Reward is float(Step + Last)
                       ),
                       Rewards)).

last_reward(over(End, State, Steps), Game, World, Team, Reward) :-
    results(World, End, Game, State, Results),
    memberchk(Team-Result, Results),
    end_reward(Game, World, End, Result, Steps, Reward).

% A Table is table(Numbers, Nodes, Count, Repeats), whose counters outlast backtracking.
number_of(Game, Node, Table, Number) :-
    Table = table(Numbers, Nodes, Count, Repeats),
    key(Game, Node, Key),
    (   trie_lookup(Numbers, Key, Number)
    ->  Again is Repeats + 1,
        nb_setarg(4, Table, Again),
        (   ( Again < 10 ; Again mod 41 =:= 0 ),
            trie_lookup(Nodes, Number, First),
            First \=@= Node
        ->  assertz(twin(Nodes, Number, Node))
        ;   true
        )
    ;   Number = Count,
        trie_insert(Numbers, Key, Number),
        trie_insert(Nodes, Number, Node),
        More is Count + 1,
        nb_setarg(3, Table, More)
    ).

key(Game, node(Teams, Stop), Key) :-
    get_dict(world, Game, World),
    (   Stop = over(End, State, _)
    ->  Whole = over(Teams, End, Sorted)
    ;   Stop = waiting(decision(Team, Member, Actions, State, Acted), Agenda),
        (   World = solo(_)             % its agenda only ever says to go on
        ->  Whole = Sorted-Actions
        ;   Whole = waiting(Teams, Agenda, Team, Member, Acted, Sorted, Actions)
        )
    ),
    ( get_dict(ordered, Game, true) -> Sorted = State ; sorted(World, State, Sorted) ),
    % A trie finds a term faster than it can be hashed, but a large one takes too much room there.
    (   state_size(World, State, Size),
        Size > 40
    ->  variant_sha1(Whole, Key)
    ;   Key = Whole
    ).

sorted(solo(_), State, Sorted) :-
    msort(State, Sorted).
sorted(teams(_, _, _), Views, Sorted) :-
    maplist(msort, Views, Sorted).

%!  order_matters(+Module, +Id, -True) is semidet.
%
%   True if some state acts otherwise in another order in which its facts have come up. Only a sample is tried.

order_matters(_Module, Id, true) :-
    space(Id, Shared, _, Nodes),
    findall(Number-Node, ( twin(Nodes, Number, Node), Node = node(_, waiting(_, _)) ), Twins),
    length(Twins, Count),
    with_listed_draws(drawing_from(seed(0),
                                   ( nth0(Place, Twins, Number-Twin),
                                     Place mod (Count // 100 + 1) =:= 0,
                                     trie_lookup(Nodes, Number, First),
                                     behaviour(Shared, First, Expected),
                                     behaviour(Shared, Twin, Found),
                                     Expected \=@= Found
                                   ))).

% For each action, its distinct outcomes. Samples are left out, since those differ if a draw is from a list of facts.
behaviour(Shared, node(Teams, Waiting), Behaviour) :-
    game(Shared, Teams, Game),
    Waiting = waiting(decision(_, _, Actions, _, _), _),
    findall(Distinct,
            ( member(Action, Actions),
              outcomes(1, Outcome, outcome(Game, Waiting, Action, Outcome), Outcomes, Exact),
              findall(Hash,
                      ( Exact == true,
                        member(_-(Stop-Rewards), Outcomes),
                        key(Game, node(Teams, Stop), Key),
                        findall(Rounded, ( member(Reward, Rewards), format(atom(Rounded), "~9e", [Reward]) ), Paid),
                        variant_sha1(Key-Paid, Hash)
                      ),
                      Hashes),
              sort(Hashes, Distinct)
            ),
            Behaviour).

new_states(Shared, table(_, Nodes, Count, _), Known, States) :-
    Last is Count - 1,
    findall(State, ( between(Known, Last, Number), trie_lookup(Nodes, Number, Node), described(Shared, Node, State) ), States).

described(Shared, node(Teams, Stop), state(View, Actions, End, Result, Place, Score, Agents, Size)) :-
    game(Shared, Teams, Game),
    _{world: World, seat: Seat} :< Game,
    arg(1, World, M),
    (   Stop = waiting(decision(Team, Member, Actions, State, _), _)
    ->  End-Result = none-none,
        ( view(World, State, Member, View) -> true ; View = [] ),
        ( nth0(Place, Teams, Team) -> true ; length(Teams, Place) )
    ;   Stop = over(End, State, _),
        limited(M, results(World, End, Game, State, [_-Result|_])),
        View-Actions-Place = []-[]-0
    ),
    ( has(M, score), limited(M, score(World, State, Seat, Given)) -> Score is float(Given) ; Score = 0.0 ),
    ( World = solo(_) -> Agents = 1 ; length(State, Agents) ),
    state_size(World, State, Size).
