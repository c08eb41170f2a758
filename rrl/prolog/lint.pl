:- module(rrl_lint, []).

/** <module> Mistakes that a knowledge base shows before it runs
*/

:- use_module(engine).
:- use_module(knowledge).

%!  lint(+Module, -True) is det.
%
%   Rejects the first mistake. Looking up each callee also autoloads it, which
%   must not first happen under an inference limit.

lint(Module, true) :-
    forall(rule(Module, Head, Body, Place),
           ( forall(callee(Module, Body, Goal), must_exist(Module, Goal, Place)),
             must_not_bind_by_delete(Module, Head, Body, Place)
           )).

rule(Module, Head, Body, File:Line) :-
    current_predicate(Module:Name/Arity),
    functor(Head, Name, Arity),
    predicate_property(Module:Head, implementation_module(Module)),
    predicate_property(Module:Head, number_of_rules(Rules)),
    Rules > 0,
    catch(clause(Module:Head, Body, Reference), error(_, _), fail),
    clause_property(Reference, file(File)),
    clause_property(Reference, line_count(Line)).

callee(Module, Body, Goal) :-
    callable(Body),
    Body \= _:_,
    (   Goal = Body
    ;   predicate_property(Module:Body, meta_predicate(Modes)),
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

must_exist(Module, Goal, Place) :-
    (   predicate_property(Module:Goal, defined)
    ->  true
    ;   functor(Goal, Name, Arity),
        (   defines(Module, Name, Other)
        ->  format(string(Remedy), "did you mean ~q/~d?", [Name, Other])
        ;   Remedy = "define it, correct the name, or declare it dynamic"
        ),
        reject(Place, "~q/~d is not defined; ~w", [Name, Arity, Remedy])
    ).

% Old code expects delete(List, on(X,Y), Rest) to bind Y. Today's leaves it free, which gives wrong states.
must_not_bind_by_delete(Module, Head, Body, Place) :-
    (   \+ defines(Module, delete, 3),
        binds_by_delete(Body, Head, true)
    ->  reject(Place,
               "this clause needs delete/3 to bind a variable, which it does not; use selectchk(Fact, List, Rest)",
               [])
    ;   true
    ).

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
