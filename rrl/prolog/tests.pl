:- module(rrl_tests, []).

/** <module> Answers for the tests that the native engine leaves to Prolog
*/

:- use_module(engine).
:- use_module(knowledge).

:- dynamic question/6,                  % Procedure, Module, Inputs, Example, Outputs, Goal
           tabling/1.                   % Module

add_question(Module, Procedure, Ground, true) :-
    fresh_variables(Ground, question(Inputs, Example, Outputs, Goal)),
    assertz(question(Procedure, Module, Inputs, Example, Outputs, Goal)),
    (   \+ tabling(Module),
        current_predicate(Module:'$tabled'/2)
    ->  assertz(tabling(Module))
    ;   true
    ).

%!  ask(+Module, +Procedure, +Inputs, +Actions, +Legal, +Facts, -Result) is det.
%
%   True if Result is the list of answers, or an error/3 term. Actions holds
%   the example's action, if it has one.

ask(Module, Procedure, Inputs, Actions, Legal, Facts, Result) :-
    (   Actions = [Action]
    ->  Example = [action(Action), legal(Legal)|Facts]
    ;   Example = Facts
    ),
    question(Procedure, Module, Inputs, Example, Outputs, Goal),
    !,
    catch(limited(Module, answers(Goal, Module, Outputs, Result)), Error, complaint(Error, Result)),
    (   tabling(Module),
        statistics(table_space_used, Bytes),
        Bytes > 8_000_000               % each table holds a copy of its example
    ->  abolish_private_tables
    ;   true
    ).

answers(once(Goal), Module, _, Answers) :-
    (   guarded(Module:Goal)
    ->  Answers = [[]]
    ;   Answers = []
    ).
answers(all(Goal), Module, Outputs, Answers) :-
    guarded(Module:findall(Outputs, Goal, Answers)),
    (   ground(Answers)
    ->  true
    ;   functor(Goal, Name, Arity),
        reject(Module:Goal, "~q/~d left an argument unbound; bind it, or mark it + in the bias", [Name, Arity])
    ).
