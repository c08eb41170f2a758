:- module(rrl_library_effects,
          [ library_effect/4,           % +Goal, +Home, +Module, -Effect
            store_effect/3,             % +Goal, +Module, -Effect
            predicate_store/3,          % +Clause, +Module, -Store
            called/4,                   % +Goal, +Home, +Module, -Called
            arithmetic_flag/2,          % ?Flag, ?Default
            part_of/2                   % +Term, -Part
          ]).

/** <module> What SWI-Prolog's own predicates do besides answering

An Effect is:

  - reads(Store) or writes(Store), where Store is predicate(Module:Name/Arity), global(Key), counter(Key), record(Key)
    setting(Flag) or opaque(Kind), with a variable for what is not known. No example can hold an opaque one;
  - overwrites(Store): it writes, and does not only add;
  - computes: it obeys the flags of arithmetic;
  - draws: its answer is random, or is the time;
  - unsure: it is not known to be free of effects.
*/

:- use_module(library(lists), [append/3]).
:- use_module(own_modules).

%!  library_effect(+Goal, +Home, +Module, -Effect) is nondet.
%
%   True if Goal, of the module Home, has Effect when Module calls it. The goals that it calls are left aside.

library_effect(Goal, Home, Module, Effect) :-
    functor(Goal, Name, _, _),
    (   store_effect(Goal, Module, _)
    ->  store_effect(Goal, Module, Direct),
        (   Effect = Direct
        ;   Direct = writes(Store),
            (   Effect = unsure
            ;   \+ memberchk(Name, [assert, asserta, assertz, recorda, recordz, trie_insert]),
                Effect = overwrites(Store)
            )
        )
    ;   ( Home == random ; Name == get_time )
    ->  Effect = draws
    ;   memberchk(Name, [is, <, =<, >, >=, =:=, =\=, aggregate_all, sum_list, sumlist])
    ->  (   Effect = computes
        ;   part_of(Goal, Part),
            memberchk(Part, [random(_), random_float, cputime, realtime]),
            Effect = draws
        )
    ;   \+ steady_library(Home),
        \+ ( steady_names(Names), memberchk(Name, Names) ),
        Effect = unsure
    ).

%!  part_of(+Term, -Part) is nondet.
%
%   True if Part is an atom or a compound in Term.

part_of(Term, Part) :-
    callable(Term),
    Part = Term.
part_of(Term, Part) :-
    compound(Term),
    arg(_, Term, Argument),
    part_of(Argument, Part).

%!  arithmetic_flag(?Flag, ?Default) is nondet.
%
%   The flags that change what arithmetic gives.

arithmetic_flag(prefer_rationals, false).
arithmetic_flag(iso, false).
arithmetic_flag(float_rounding, to_nearest).
arithmetic_flag(float_underflow, ignore).
arithmetic_flag(float_overflow, error).
arithmetic_flag(float_zero_div, error).
arithmetic_flag(float_undefined, error).

%!  store_effect(+Goal, +Module, -Effect) is nondet.
%
%   True if Goal, as a call of the built-in of that name, reads or writes a store.

store_effect(Goal, Module, Effect) :-
    compound(Goal),
    compound_name_arguments(Goal, Name, [First|_]),
    access(Name, Access, Kind),
    store(Kind, First, Module, Store),
    Effect =.. [Access, Store].

store(clause, Clause, Module, Store) :-
    predicate_store(Clause, Module, Store).
store(any_clause, _, _, predicate(_)).
store(any_global, _, _, global(_)).
store(any_record, _, _, record(_)).
store(opaque(Kind), _, _, opaque(Kind)).
store(keyed(Kind), Key, _, Store) :-
    (   atomic(Key)
    ->  Store =.. [Kind, Key]
    ;   functor(Store, Kind, 1)
    ).

access(Name, Access, Kind) :-
    accesses(Access, Kind, Names),
    memberchk(Name, Names).

accesses(writes, clause, [assert, asserta, assertz, retract, retractall, db_assert, db_asserta, db_retract, db_retractall]).
accesses(writes, any_clause, [erase, abolish, consult, load_files, ensure_loaded, unload_file, db_attach]).
accesses(reads, clause, [clause, retract, db_retract, rule, nth_clause, predicate_property]).
accesses(reads, any_clause, [current_predicate]).
accesses(writes, keyed(global), [nb_setval, b_setval, nb_linkval, nb_delete]).
accesses(writes, any_global, [setarg, nb_setarg, nb_linkarg, b_set_dict, nb_set_dict, nb_link_dict, add_nb_set]).
accesses(reads, keyed(global), [nb_getval, b_getval, nb_current]).
accesses(writes, keyed(counter), [flag, set_flag]).
accesses(reads, keyed(counter), [flag, get_flag]).
accesses(writes, keyed(record), [recorda, recordz]).
accesses(writes, any_record, [erase]).
accesses(reads, keyed(record), [recorded]).
accesses(writes, keyed(setting), [set_prolog_flag, create_prolog_flag]).
accesses(reads, keyed(setting), [current_prolog_flag]).
accesses(writes, opaque(settings), [set_setting, restore_setting, load_settings]).
accesses(reads, opaque(settings), [setting]).
accesses(writes, opaque(tries), [trie_insert, trie_update, trie_delete]).
accesses(reads, opaque(tries), [trie_lookup, trie_gen]).
accesses(writes, opaque(environment), [setenv, unsetenv]).
accesses(reads, opaque(environment), [getenv]).

%!  predicate_store(+Clause, +Module, -Store) is det.
%
%   True if Store is the predicate that Clause, or a head, belongs to.

predicate_store(Clause, Module, predicate(Indicator)) :-
    (   var(Clause)
    ->  true
    ;   Clause = Inner:Plain
    ->  predicate_store(Plain, Inner, predicate(Indicator))
    ;   ( Clause = (Head :- _) ; Clause = (Head => _) )
    ->  predicate_store(Head, Module, predicate(Indicator))
    ;   functor(Clause, Name, Arity, _),
        Indicator = Home:Name/Arity,
        ignore(( atom(Module), callable(Clause), predicate_property(Module:Clause, implementation_module(Home)) ))
    ).

%!  called(+Goal, +Home, +Module, -Called) is nondet.
%
%   True if Goal, of the module Home, calls Called when Module calls it. That is a variable if it is not known.

called(Goal, Home, Module, Called) :-
    compound(Goal),
    compound_name_arguments(Goal, Name, Arguments),
    (   passes_on(Home, Name, Arguments, Spec, Argument)
    ->  true
    ;   meta_arguments(Module:Goal, Specs),
        arg(Position, Specs, Spec),
        arg(Position, Goal, Argument)
    ),
    as_goal(Spec, Argument, Called).

% Those whose declaration, if they have one, does not say what they call.
passes_on(yall, >>, [Given, Body|Arguments], Extra, Body) :-
    ( nonvar(Given), Given = _/Parameters -> true ; Parameters = Given ),
    length(Arguments, Count),
    (   is_list(Parameters),
        length(Parameters, Taken)
    ->  Extra is max(0, Count - Taken)
    ;   Extra = 0
    ).
passes_on(_, apply, [_, _], 0, _).

as_goal(Spec, Argument, Goal) :-
    ( integer(Spec) ; Spec == (^) ; Spec == (//) ),
    (   var(Argument)
    ->  true
    ;   Argument = Module:Inner
    ->  Goal = Module:InnerGoal,
        as_goal(Spec, Inner, InnerGoal)
    ;   Spec == (//)
    ->  catch(dcg_translate_rule((rule --> Argument), (_ :- Body)), error(_, _), fail),
        Goal = Body
    ;   Spec == (^)
    ->  ( Argument = _^Inner -> as_goal(^, Inner, Goal) ; Goal = Argument )
    ;   Spec == 0
    ->  Goal = Argument
    ;   callable(Argument),
        ( atom(Argument) -> Name = Argument, Given = [] ; compound_name_arguments(Argument, Name, Given) ),
        length(Added, Spec),
        append(Given, Added, All),
        Goal =.. [Name|All]
    ).

% Printing changes no answer, and neither does an error.
steady_library(Home) :-
    memberchk(Home,
              [ aggregate, ansi_term, apply, apply_macros, arithmetic, assoc, backcomp, clpb, clpfd, ctypes, dcg_basics,
                dcg_high_order, dicts, dif, edinburgh, error, heaps, lists, occurs, ordsets, pairs, prolog_code,
                prolog_debug, quintus, rbtrees, solution_sequences, sort, strings, swi_option, terms, ugraphs, varnumbers,
                when, yall, '$dicts', rrl_ace_examples, rrl_isolation, rrl_own_modules, rrl_parameters
              ]).

steady_names([ ;, '|', ->, *->, \+, !, ^, $, true, otherwise, fail, false, not, call, apply, once, ignore, forall, repeat,
               catch, catch_with_backtrace, throw, call_cleanup, setup_call_cleanup, call_with_depth_limit, phrase, call_dcg,
               findall, findnsols, bagof, setof, tnot, not_exists, undefined, call_delays, freeze
             ]).
steady_names([ =, \=, ==, \==, @<, @=<, @>, @>=, =@=, \=@=, ?=, compare, unify_with_occurs_check, subsumes_term,
               var, nonvar, atom, number, integer, float, rational, atomic, compound, callable, is_list, is_dict, string,
               ground, functor, arg, =.., compound_name_arguments, compound_name_arity, copy_term, term_variables,
               numbervars, term_hash, variant_sha1, variant_hash, get_dict, put_dict, del_dict, dict_pairs, dict_create
             ]).
steady_names([ between, succ, plus, divmod, nth_integer_root_and_remainder, float_class,
               length, memberchk, sort, msort, keysort
             ]).
steady_names([ atom_codes, atom_chars, char_code, atom_length, atom_concat, atom_number, atom_string, atom_to_term, sub_atom,
               atomic_list_concat, atomics_to_string, number_codes, number_chars, number_string, name, term_to_atom,
               term_string, upcase_atom, downcase_atom, char_type, code_type, string_concat, string_length, string_chars,
               string_codes, string_code, string_lower, string_upper, sub_string, split_string, text_concat, text_to_string
             ]).
steady_names([with_output_to|Names]) :-
    printing_names(Names).

printing_names([ write, writeln, writeq, print, write_term, write_canonical, format, nl, tab, put_char, flush_output,
                 print_message
               ]).
