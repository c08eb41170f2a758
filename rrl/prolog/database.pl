:- module(rrl_database,
          [ watch/2,                    % +Problem, +Store
            watch_tables/1,             % +Problem
            is_watched/1,               % +Problem
            with_database/3,            % +Problem, +View, -Facts
            recalled/4,                 % +Problem, +IsLive, +Facts, -View
            resume/0
          ]).

/** <module> The part of Prolog's database that the world changes and the tests read

It is as much a part of the state as the facts are, and a tree is grown long after it has changed. So an example holds
it, as the fact rrl_database(Pairs), and it is put back while the tests run on that example. Each pair is Key-Items: a
store of library_effects.pl, and its content.
*/

:- use_module(library(lists), [member/2, nth1/3]).
:- use_module(clauses).
:- use_module(engine).
:- use_module(library_effects).
:- use_module(own_modules).
:- use_module(readable).

:- dynamic watched/2,                   % Problem, Store
           has_tables/1,                % Problem
           loaded_rule/3,               % Store, Number, Clause: one that is no ground fact
           put_aside/2.                 % Problem, StoreContents: what the database held before an example's

%!  watch(+Problem, +Store) is det.
%
%   Examples are to hold Store, which may have variables.

watch(Problem, Store) :-
    assertz(watched(Problem, Store)),
    forall(( Store = predicate(_), existing(Store, Problem), \+ loaded_rule(Store, _, _), content(Store, Clauses),
             nth1(Number, Clauses, Clause),
             \+ is_ground_fact(Clause)
           ),
           assertz(loaded_rule(Store, Number, Clause))).

%!  watch_tables(+Problem) is det.
%
%   The tests use tables, which may hold answers from another database.

watch_tables(Problem) :-
    assertz(has_tables(Problem)).

%!  is_watched(+Problem) is semidet.

is_watched(Problem) :-
    watched(Problem, _),
    !.

%!  with_database(+Problem, +View, -Facts) is det.
%
%   True if Facts are those of the example in which an agent sees View.

with_database(Problem, View, Facts) :-
    (   watched(Problem, _)
    ->  stores(Problem, Stores),
        findall(Key-Items, ( member(Store, Stores), key(Store, Problem, Key), items(Store, Items), Items \== [] ), Pairs),
        Facts = [rrl_database(Pairs)|View]
    ;   Facts = View
    ).

stores(Problem, Stores) :-
    findall(Store, ( watched(Problem, Store), existing(Store, Problem) ), All),
    sort(All, Stores).

existing(Store, _) :-
    ground(Store),
    !.
existing(predicate(Module:Name/Arity), Problem) :-
    own_head(Problem, Module:Head),
    predicate_property(Module:Head, dynamic),
    functor(Head, Name, Arity).
existing(global(Key), _) :-
    nb_current(Key, _),
    is_users(Key).
existing(counter(Key), _) :-
    current_flag(Key),
    is_users(Key).
existing(record(Key), _) :-
    current_key(Key),
    is_users(Key).
existing(setting(Flag), _) :-
    arithmetic_flag(Flag, _).

is_users(Key) :-
    \+ rrl_isolation:is_system_key(Key).

% A module's name differs between processes, but for its end. With their prefix, no key or item names a predicate.
key(predicate(Module:Name/Arity), Problem, rrl_predicate(End, Name, Arity)) :-
    !,
    atom_concat(Problem, End, Module).
key(Store, _, Key) :-
    Store =.. [Kind, Name],
    atom_concat(rrl_, Kind, Prefixed),
    Key =.. [Prefixed, Name].

items(Store, Items) :-
    content(Store, Content),
    findall(Item, ( member(Entry, Content), item(Store, Entry, Item) ), Items).

item(Store, Entry, Item) :-
    (   Store \= predicate(_),
        is_plain(Entry)
    ->  Item = rrl_value(Entry)
    ;   Store = predicate(_),
        is_ground_fact(Entry)
    ->  Entry = (Head :- true),
        Head =.. [_|Arguments],
        Item = rrl_fact(Arguments)
    ;   loaded_rule(Store, Number, Clause),
        Clause =@= Entry
    ->  Item = rrl_rule(Number)
    ;   Item = rrl_lost
    ).

is_ground_fact((Head :- Body)) :-
    Body == true,
    is_plain(Head).

is_plain(Term) :-
    ground(Term),
    acyclic_term(Term),
    \+ holds_handle(Term).

holds_handle(Term) :-
    (   compound(Term)
    ->  ( is_dict(Term) ; arg(_, Term, Argument), holds_handle(Argument) )
    ;   \+ ( atom(Term) ; number(Term) ; string(Term) ; Term == [] )
    ).

%!  recalled(+Problem, +IsLive, +Facts, -View) is det.
%
%   True if View is Facts without the database. Unless IsLive is 1, the database is then the example's until resume/0.

recalled(Problem, IsLive, Facts, View) :-
    (   watched(Problem, _),
        Facts = [rrl_database(Pairs)|View]
    ->  (   ( IsLive == 1 ; put_aside(_, _) )
        ->  true
        ;   recall(Problem, Pairs)
        )
    ;   View = Facts
    ).

recall(Problem, Pairs) :-
    stores(Problem, Existing),
    (   is_list(Pairs),
        findall(Store-Content, ( member(Pair, Pairs), stored(Problem, Pair, Store, Content) ), Given),
        length(Pairs, Count),
        length(Given, Count)
    ->  findall(Store-[], ( member(Store, Existing), \+ memberchk(Store-_, Given) ), Wanted, Given)
    ;   reject(none, "an example's rrl_database/1 does not fit what the tests read; generate the examples again", [])
    ),
    findall(Store-Content, ( member(Store-_, Wanted), content(Store, Content) ), Before),
    assertz(put_aside(Problem, Before)),
    replace_all(Problem, Wanted).

% The example may be a stranger's, so it can give only plain values, to the stores that are watched.
stored(Problem, Key-Items, Store, Content) :-
    (   Key = rrl_predicate(End, Name, Arity)
    ->  atom(End),
        atom(Name),
        integer(Arity),
        atom_concat(Problem, End, Module),
        own_module(Problem, _, Module),
        Store = predicate(Module:Name/Arity),
        \+ memberchk(Name, [:-, =>, :])
    ;   Key =.. [Prefixed, Name],
        atom_concat(rrl_, Kind, Prefixed),
        Kind \== predicate,
        is_users(Name),
        Store =.. [Kind, Name]
    ),
    once(( watched(Problem, Pattern), ( Pattern = setting(_) -> existing(Pattern, Problem) ; true ), Pattern = Store )),
    is_list(Items),
    entries(Items, Store, Content).

entries([], _, []).
entries([Item|Items], Store, [Entry|Entries]) :-
    entry(Item, Store, Entry),
    entries(Items, Store, Entries).

entry(rrl_value(Value), Store, Value) :-
    Store \= predicate(_).
entry(rrl_fact(Arguments), predicate(_:Name/Arity), (Head :- true)) :-
    is_list(Arguments),
    length(Arguments, Arity),
    Head =.. [Name|Arguments].
entry(rrl_rule(Number), Store, Clause) :-
    once(loaded_rule(Store, Number, Clause)).
entry(rrl_lost, Store, _) :-
    ( Store = predicate(_:Shown) -> true ; arg(1, Store, Shown) ),
    reject(none, "a test reads ~q, which changes during play; an example can record only ground facts and plain values, \c
                  not rules, dicts or handles, so keep that knowledge in the state", [Shown]).

%!  resume is det.
%
%   Puts back what the database held before an example's was recalled.

resume :-
    forall(retract(put_aside(Problem, Before)), replace_all(Problem, Before)).

replace_all(Problem, Contents) :-
    forall(member(Store-Content, Contents), replace(Store, Content)),
    forall(has_tables(Problem), abolish_all_tables).

content(predicate(Module:Name/Arity), Clauses) :-
    functor(Head, Name, Arity),
    findall((Head :- Body), readable_clause(Module:Head, Body), Clauses).
content(opaque(_), [_]).
content(global(Key), Values) :-
    findall(Value, nb_current(Key, Value), Values).
content(counter(Key), [Value]) :-
    get_flag(Key, Value).
content(record(Key), Terms) :-
    findall(Term, recorded(Key, Term), Terms).
content(setting(Flag), Values) :-
    findall(Value, current_prolog_flag(Flag, Value), Values).

replace(predicate(Module:Name/Arity), Clauses) :-
    functor(Head, Name, Arity),
    forall(clause(Module:Head, _, Reference), erase(Reference)),
    forall(member(Clause, Clauses), assertz(Module:Clause)).
replace(opaque(_), _).
replace(global(Key), Values) :-
    ( Values = [Value] -> nb_setval(Key, Value) ; nb_delete(Key) ).
replace(counter(Key), Values) :-
    ( Values = [Value] -> set_flag(Key, Value) ; set_flag(Key, 0) ).
replace(record(Key), Terms) :-
    forall(recorded(Key, _, Reference), erase(Reference)),
    forall(member(Term, Terms), recordz(Key, Term)).
replace(setting(Flag), Values) :-
    forall(member(Value, Values), set_prolog_flag(Flag, Value)).
