:- module(rrl_clauses, []).

/** <module> Reading a knowledge base's clauses for the compiler
*/

:- use_module(engine).
:- use_module(knowledge).

%!  definition(+Module, +Name, +Arity, -Definition) is semidet.
%
%   True if the user's predicate is table(Rows) of ground facts, rules(Tabled, Clauses), or opaque.

definition(Module, Name, Arity, Definition) :-
    defines(Module, Name, Arity),
    functor(Head, Name, Arity),
    (   predicate_property(Module:Head, implementation_module(Module)),
        \+ predicate_property(Module:Head, ssu),
        catch(findall(Head-Body, clause(Module:Head, Body), Clauses), error(_, _), fail)
    ->  (   ground(Clauses),
            rows(Clauses, Rows)
        ->  Definition = table(Rows)
        ;   (   predicate_property(Module:Head, tabled)
            ->  Tabled = true
            ;   Tabled = false
            ),
            named_variables(Clauses, Named),
            Definition = rules(Tabled, Named)
        )
    ;   Definition = opaque
    ).

rows([], []).
rows([Head-true|Clauses], [Row|Rows]) :-
    Head =.. [_|Row],
    rows(Clauses, Rows).
