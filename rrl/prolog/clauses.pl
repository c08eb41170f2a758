:- module(rrl_clauses,
          [ own_head/2                  % +Problem, ?Head
          ]).

/** <module> Reading a knowledge base's clauses for the compiler
*/

:- use_module(library(lists), [member/2]).
:- use_module(engine).
:- use_module(knowledge).
:- use_module(library_effects).
:- use_module(own_modules).
:- use_module(readable).

%!  definition(+Module, +Name, +Arity, -Definition) is semidet.
%
%   True if the user's predicate is table(Rows) of ground facts, rules(Tabled, Clauses), or opaque. Tabled is as for
%   tabling/2.

definition(Module, Name, Arity, Definition) :-
    defines(Module, Name, Arity),
    functor(Head, Name, Arity),
    (   is_plain(Module:Head),
        tabling(Module:Head, Tabled),
        findall(Head-Body, readable_clause(Module:Head, Body), Clauses)
    ->  (   Tabled \== false
        ->  rules(Tabled, Clauses, Definition)
        ;   ground(Clauses),
            rows(Clauses, Rows)
        ->  Definition = table(Rows)
        ;   rules(false, Clauses, Definition)
        )
    ;   Definition = opaque
    ).

% Its clauses say all that there is to say, but for tabling.
is_plain(Module:Head) :-
    predicate_property(Module:Head, implementation_module(Module)),
    has_readable_clauses(Module:Head),
    \+ ( member(Property, [ssu, det, transparent]), predicate_property(Module:Head, Property) ),
    forall(predicate_property(Module:Head, tabled(How)), memberchk(How, [variant, subsumptive, shared, incremental])).

% Tabled is false, true if the table only removes repeats, or least if it keeps the least third argument.
tabling(Module:Head, Tabled) :-
    (   predicate_property(Module:Head, tabled)
    ->  Module:'$table_mode'(Head, Variant, Moded),     % no property tells of modes, such as max or lattice(Join)
        (   Variant == Head
        ->  Tabled = true
        ;   arg(3, Head, Third),
            Moded == Third,
            readable_clause(Module:'$table_update'(Head, _, _, _), Update),
            ( Update = '$tabling':min(_, _, _) ; Update = ('$tabling':min(_, _, _), _) )
        ->  Tabled = least
        )
    ;   Tabled = false
    ).

rules(Tabled, Clauses, Definition) :-
    (   part_of(Clauses, '$VAR'(_))                     % it would be taken for a variable
    ->  Definition = opaque
    ;   named_variables(Clauses, Named),
        Definition = rules(Tabled, Named)
    ).

rows([], []).
rows([Head-true|Clauses], [Row|Rows]) :-
    Head =.. [_|Row],
    rows(Clauses, Rows).

%!  clauses_in(+File, -Clauses) is det.
%
%   True if Clauses are the Head-Body pairs of File, with their variables named.

clauses_in(File, Clauses) :-
    setup_call_cleanup(open(File, read, Stream), read_pairs(Stream, Clauses), close(Stream)).

read_pairs(Stream, Clauses) :-
    read_term(Stream, Term, [module(system)]),
    (   Term == end_of_file
    ->  Clauses = []
    ;   ( Term = (Head :- Body) -> true ; Term-true = Head-Body ),
        named_variables(Head-Body, Clause),
        Clauses = [Clause|Rest],
        read_pairs(Stream, Rest)
    ).

%!  standard(+Module, +Name, +Arity, -True) is semidet.
%
%   True if a call of Name/Arity in Module is one of Prolog's usual predicate.

standard(Module, Name, Arity, true) :-
    \+ defines(Module, Name, Arity),
    functor(Head, Name, Arity),
    predicate_property(Module:Head, implementation_module(Home)),
    (   module_property(Home, class(system))
    ->  true
    ;   memberchk(Home, [aggregate, apply, backward_compatibility, lists, pairs, yall])
    ).

%!  own_head(+Problem, ?Head) is nondet.
%
%   True if Head, with its module, is the most general call of a predicate that the problem defines.

own_head(Problem, Module:Head) :-
    own_module(Problem, _, Module),
    current_predicate(Module:Name/Arity),
    \+ sub_atom(Name, 0, _, _, $),
    Name \== halt,
    functor(Head, Name, Arity),
    predicate_property(Module:Head, implementation_module(Module)).

%!  has_clause_for(+Module, +Wrapper, +Name, +Arity, -True) is semidet.
%
%   True if a clause's head is Wrapper(Inner), with an Inner of this Name and Arity.

has_clause_for(Module, Wrapper, Name, Arity, true) :-
    defines(Module, Wrapper, 1),
    Head =.. [Wrapper, Inner],
    readable_clause(Module:Head, _),
    compound(Inner),
    compound_name_arity(Inner, Name, Arity),
    !.

%!  changed_flags(+Module, -Flags) is det.
%
%   True if Flags are those of arithmetic that the problem has changed.

changed_flags(_, Flags) :-
    findall(Flag, ( arithmetic_flag(Flag, Default), \+ current_prolog_flag(Flag, Default) ), Flags).

%!  operators(+Module, -Names) is det.

operators(Module, Names) :-
    findall(Name, current_op(_, _, Module:Name), Names).

%!  own_predicates(+Problem, -Indicators) is det.
%
%   True if Indicators are those of the predicates in the problem's files, exported or not.

own_predicates(Problem, Indicators) :-
    findall(Name/Arity,
            ( own_head(Problem, Module:Head), predicate_property(Module:Head, file(_)), functor(Head, Name, Arity) ),
            Indicators).

%!  data_terms(+Problem, +Supplied, -Indicators) is det.
%
%   True if Indicators are those of the terms that the problem's clauses hold as data, rather than call. The predicates
%   in the list Supplied are not the user's.

data_terms(Problem, Supplied, Indicators) :-
    findall(Name/Arity,
            ( own_head(Problem, Module:Head),
              \+ ( functor(Head, Own, Count), memberchk(Own/Count, Supplied) ),
              readable_clause(Module:Head, Body),
              ( in_arguments(Head, Term) ; data_in(Body, Module, Term) ),
              functor(Term, Name, Arity, _)
            ),
            All),
    sort(All, Indicators).

data_in(Goal, Module, Term) :-
    compound(Goal),
    (   Goal = Inner:Plain
    ->  data_in(Plain, Inner, Term)
    ;   Goal = _^Inner
    ->  data_in(Inner, Module, Term)
    ;   compound_name_arguments(Goal, Name, [Clause]),
        memberchk(Name, [assert, asserta, assertz, retract, retractall])
    ->  in_arguments(Clause, Term)
    ;   atom(Module),
        meta_arguments(Module:Goal, Specs)
    ->  arg(Position, Goal, Argument),
        arg(Position, Specs, Spec),
        (   ( integer(Spec) ; Spec == (^) )
        ->  data_in(Argument, Module, Term)
        ;   part_of(Argument, Term)
        )
    ;   in_arguments(Goal, Term)
    ).

in_arguments(Goal, Term) :-
    compound(Goal),
    arg(_, Goal, Argument),
    part_of(Argument, Term).
