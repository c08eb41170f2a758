:- module(rrl_parameters,
          [ configure/2,                % +Problem, +Values
            configured_clause/3,        % +Problem, +Clause, -Clauses
            end_configuring/1           % +Problem
          ]).

/** <module> The config's values for parameter/2, in place from the moment that each parameter is declared
*/

:- use_module(library(lists), [member/2]).
:- use_module(isolation).
:- use_module(own_modules).
:- use_module(readable).

:- dynamic given/3.                     % Problem, LowerCaseName, Value: while the problem loads

%!  configure(+Problem, +Values) is det.
%
%   Values are the Name-Value pairs for the load that follows.

configure(Problem, Values) :-
    forall(member(Name-Value, Values), assertz(given(Problem, Name, Value))).

value(Problem, Name, Value) :-
    atom(Name),
    downcase_atom(Name, Lower),
    given(Problem, Lower, Value).

%!  configured_clause(+Problem, +Clause, -Clauses) is semidet.
%
%   True if Clause is about a parameter that the config sets, and Clauses take its place.

configured_clause(Problem, Clause, Clauses) :-
    prolog_load_context(module, Context),
    strip_module(Context:Clause, Outer, Plain),
    nonvar(Plain),
    ( Plain = (Qualified :- _) -> true ; Qualified = Plain ),
    strip_module(Outer:Qualified, Module, Head),
    nonvar(Head),
    Head = parameter(Name, _),
    value(Problem, Name, _),
    Clauses = [(:- rrl_parameters:declare(Module, Name))].

is_given(Name) :-
    active(Problem),
    value(Problem, Name, _).

declare(Module, Name) :-
    active(Problem),
    value(Problem, Name, Value),
    dynamic(Module:parameter/2),
    (   readable_clause(Module:parameter(Other, Value), true),
        Other == Name
    ->  true
    ;   assertz(Module:parameter(Name, Value))
    ).

%!  end_configuring(+Problem) is det.
%
%   Also replaces the parameters that were made in some other way.

end_configuring(Problem) :-
    forall(( declared(Problem, Module, Name),
             value(Problem, Name, Value),
             findall(Old-Body, readable_clause(Module:parameter(Name, Old), Body), Clauses),
             Clauses \== [Value-true]
           ),
           ( dynamic(Module:parameter/2),
             forall(( readable_clause(Module:parameter(Other, _), _, Reference), Other == Name ), erase(Reference)),
             asserta(Module:parameter(Name, Value))
           )),
    retractall(given(Problem, _, _)).

names(Problem, Names) :-
    findall(Name, declared(Problem, _, Name), Names).

% Name-Value for each parameter that is a whole number, or a range of them such as 3-5.
whole_values(Problem, Pairs) :-
    findall(Name-Value,
            ( declared(Problem, Module, Name),
              once(Module:parameter(Name, Value)),
              ( integer(Value) -> true ; Value = Low-High, integer(Low), integer(High) )
            ),
            Pairs).

declared(Problem, Module, Name) :-
    own_module(Problem, _, Module),
    current_predicate(Module:parameter/2),
    predicate_property(Module:parameter(_, _), implementation_module(Module)),
    readable_clause(Module:parameter(Name, _), _),
    atom(Name).
