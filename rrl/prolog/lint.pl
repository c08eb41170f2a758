:- module(rrl_lint,
          [ binding_deletes/2           % +Problem, -Notes
          ]).

/** <module> Mistakes that a knowledge base shows before it runs
*/

:- use_module(engine).
:- use_module(knowledge).
:- use_module(own_modules).
:- use_module(readable).

%!  undefined_calls(+Problem, -Notes) is det.
%
%   True if Notes has a note(File, Line, Text) for each call of a predicate that is not defined so far. Looking up
%   each callee also loads its library, which must not first happen under an inference limit.

undefined_calls(Problem, Notes) :-
    findall(note(File, Line, Text), rrl_engine:undefined_call(Problem, _, File:Line, Text), Notes).

rrl_engine:undefined_call(Problem, Missing, Place, Text) :-
    rule(Problem, Module, _, Body, Place),
    callee(Module, Body, Goal),
    functor(Goal, Name, Arity, _),
    Missing = Module:Name/Arity,
    \+ predicate_property(Module:Goal, visible),
    \+ is_asserted(Problem, Name, Arity),
    (   defines(Module, Name, Other)
    ->  format(string(Remedy), "did you mean ~q/~d?", [Name, Other])
    ;   Remedy = "define it, correct the name, or declare it dynamic"
    ),
    format(string(Text), "~q/~d is not defined; ~w", [Name, Arity, Remedy]).

is_asserted(Problem, Name, Arity) :-
    rule(Problem, Module, _, Body, _),
    callee(Module, Body, Goal),
    compound(Goal),
    compound_name_arguments(Goal, Change, [Fact]),
    memberchk(Change, [assert, asserta, assertz, retractall]),
    callable(Fact),
    functor(Fact, Name, Arity, _).

rule(Problem, Module, Head, Body, File:Line) :-
    own_module(Problem, _, Module),
    current_predicate(Module:Name/Arity),
    functor(Head, Name, Arity),
    predicate_property(Module:Head, implementation_module(Module)),
    predicate_property(Module:Head, number_of_rules(Rules)),
    Rules > 0,
    readable_clause(Module:Head, Body, Reference),
    clause_property(Reference, file(File)),
    clause_property(Reference, line_count(Line)).

callee(Module, Body, Goal) :-
    callable(Body),
    Body \= _:_,
    (   Goal = Body
    ;   meta_arguments(Module:Body, Modes),
        arg(Position, Modes, Mode),
        arg(Position, Body, Argument),
        called(Mode, Argument, Inner),
        callee(Module, Inner, Goal)
    ).

called(^, Argument, Goal) :-
    nonvar(Argument),
    (   Argument = _^Inner
    ->  called(^, Inner, Goal)
    ;   Goal = Argument
    ).
called(Extra, Closure, Goal) :-
    integer(Extra),
    callable(Closure),
    Closure \= _:_,
    Closure =.. Given,
    length(Added, Extra),
    '$append'(Given, Added, All),
    Goal =.. All.

%!  binding_deletes(+Problem, -Notes) is det.
%
%   Old code expects delete(List, on(X,Y), Rest) to bind Y. Today's leaves it free. Notes has each such clause.

binding_deletes(Problem, Notes) :-
    Text = "this clause expects delete/3 to bind a variable, which it does not; use selectchk(Fact, List, Rest)",
    findall(note(File, Line, Text),
            ( rule(Problem, Module, Head, Body, File:Line),
              once(binds_by_delete(Body, Head, true)),
              \+ defines(Module, delete, 3)
            ),
            Notes).

binds_by_delete(Goal, _, _) :-
    var(Goal),
    !,
    fail.
binds_by_delete(delete(_, Pattern, _), Before, After) :-
    !,
    term_variables(Pattern, Variables),
    member(Variable, Variables),
    free_of_var(Variable, Before),
    contains_var(Variable, After).
binds_by_delete(Control, Before, After) :-
    (   ( Control = (First, Second) ; Control = (First -> Second) )
    ->  (   binds_by_delete(First, Before, Second-After)
        ;   binds_by_delete(Second, Before-First, After)
        )
    ;   Control = (First ; Second),
        (   binds_by_delete(First, Before, After)
        ;   binds_by_delete(Second, Before, After)
        )
    ).
