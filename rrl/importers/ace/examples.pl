:- module(rrl_ace_examples,
          [ in_example/2,               % ?Fact, +Example
            in_current_example/1,       % ?Fact
            within_example/2            % +Example, :Goal
          ]).

/** <module> How Prolog sees a model, for the goals that the native engine leaves to it
*/

% As a library it is not the user's code, so the engine runs in_example/2 itself.
:- set_module(class(library)).

:- meta_predicate within_example(+, 0).

%!  in_example(?Fact, +Example) is nondet.
%
%   True if Example has Fact.

in_example(Fact, Example) :-
    member(Fact, Example).

%!  in_current_example(?Fact) is nondet.
%
%   True if the example of the enclosing within_example/2 has Fact.

in_current_example(Fact) :-
    b_getval(rrl_ace_example, Example),
    member(Fact, Example).

%!  within_example(+Example, :Goal) is nondet.
%
%   Calls Goal with Example as the current one.

within_example(Example, Goal) :-
    b_setval(rrl_ace_example, Example),
    call(Goal).
