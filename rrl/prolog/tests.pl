:- module(rrl_tests, []).

/** <module> Answers for the tests that the native engine leaves to Prolog
*/

:- use_module(database).
:- use_module(engine).
:- use_module(knowledge).

:- dynamic question/6.                  % Procedure, Compiler, Inputs, Example, Outputs, Goal

add_question(_-Compiler, Procedure, Ground, true) :-
    fresh_variables(Ground, question(Inputs, Example, Outputs, Goal)),
    assertz(question(Procedure, Compiler, Inputs, Example, Outputs, Goal)).

%!  ask(+Module-Compiler, +Procedure, +Inputs, +Actions, +Legal, +Facts, +IsLive, -Result) is det.
%
%   True if Result is the list of answers, or an error/3 term. Actions holds
%   the example's action, if it has one. IsLive is 1 during a decision.

ask(Module-Compiler, Procedure, Inputs, Actions, Legal, Facts, IsLive, Result) :-
    catch(limited(Module, answer(Module-Compiler, Procedure, Inputs, Actions, Legal, Facts, IsLive, Result)),
          Error,
          complaint(Error, Result)).

answer(Module-Compiler, Procedure, Inputs, Actions, Legal, Facts, IsLive, Answers) :-
    recalled(Module, IsLive, Facts, View),
    (   Actions = [Action]
    ->  Example = [action(Action), legal(Legal)|View]
    ;   Example = View
    ),
    question(Procedure, Compiler, Inputs, Example, Outputs, Goal),
    !,
    answers(Goal, Module, Outputs, Answers).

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

%!  gap(+Fold, :Test, ?Gap, +Example) is nondet.
%
%   over_least/3 if Fold is min, and under_greatest/3 if it is max.

:- meta_predicate gap(+, 2, ?, +), extreme(+, 2, -, +).

gap(Fold, Test, Gap, Example) :-
    call(Test, Own, Example),
    extreme(Fold, Test, Best, Example),
    Gap is abs(Own - Best).

extreme(Fold, Test, Best, [action(_), legal(Actions)|View]) :-
    Template =.. [Fold, Number],
    aggregate_all(Template, ( member(Action, Actions), call(Test, Number, [action(Action), legal(Actions)|View]) ), Best).
