:- module(rrl_table_space,
          [ trim_tables/0
          ]).

/** <module> Bounded memory for tabled predicates

A table whose call has a list in it is most likely about one state, and is dropped first. The others may have been
costly to fill, and stay while there is room.
*/

:- set_prolog_flag(optimise, true).
:- use_module(library(lists), [member/2]).

:- dynamic next_trim/1.                 % Bytes

next_trim(16_000_000).

%!  trim_tables is det.
%
%   Drops tables if they have grown much since the last time. No tabled call may be running.

trim_tables :-
    table_bytes(Bytes),
    next_trim(Most),
    (   Bytes < Most
    ->  true
    ;   findall(Trie, table_of_state(Trie), Tries),
        forall(member(Trie, Tries), '$tbl_destroy_table'(Trie)),
        table_bytes(Left),
        (   Left > 256_000_000
        ->  abolish_all_tables
        ;   true
        ),
        table_bytes(Kept),
        Next is Kept + max(Kept // 2, 16_000_000),
        retractall(next_trim(_)),
        assertz(next_trim(Next))
    ).

table_bytes(Bytes) :-
    statistics(table_space_used, Private),
    (   '$tbl_global_variant_table'(Shared)
    ->  '$trie_property'(Shared, node_count(Nodes)),
        Bytes is Private + 100*Nodes    % Prolog keeps no total for shared tables
    ;   Bytes = Private
    ).

% The public current_table/2 and abolish_table_subgoals/1 need a module, and search the tables once for each call.
table_of_state(Trie) :-
    '$tbl_variant_table'(Tables),
    trie_gen(Tables, _:Call, Trie),
    compound(Call),
    \+ \+ ( arg(_, Call, Argument), nonvar(Argument), Argument = [_|_] ).
