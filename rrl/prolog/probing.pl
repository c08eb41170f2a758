:- module(rrl_probing, []).

/** <module> Trying a predicate as a test, or as a table
*/

:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module(library(solution_sequences), [limit/2]).
:- use_module(library(terms), [term_size/2]).
:- use_module(engine).
:- use_module(knowledge).

%!  answers(+Module, +Name, +Most, +Questions, -Answers) is semidet.
%
%   Each question is Example-Calls, where a call is a list of arguments with '$VAR'(N) for each free one. Its answers
%   are those lists for which Name holds. Fails if Name raises, leaves an argument free, or takes Most inferences.

answers(Module, Name, Most, Questions, Answers) :-
    tried(Module, maplist(answer(Module, Name), Questions, Answers), Most),
    ground(Answers).

%!  rows(+Module, +Name, +Arity, +Longest, +Most, -Rows) is semidet.
%
%   The arguments of all its answers, if those are small and ground, are at most Longest, and take under Most inferences.
%   A multifile predicate has none, since other files may add to it.

rows(Module, Name, Arity, Longest, Most, Rows) :-
    length(Row, Arity),
    Goal =.. [Name|Row],
    \+ predicate_property(Module:Goal, multifile),
    TooMany is Longest + 1,
    tried(Module, findall(Row, limit(TooMany, ( Module:Goal, must_be_small(Row) )), Rows), Most),
    length(Rows, Count),
    Count =< Longest.

must_be_small(Row) :-
    (   ground(Row),
        term_size(Row, Cells),
        Cells =< 100
    ->  true
    ;   throw(no_table)
    ).

tried(Module, Goal, Most) :-
    catch(limited(Module, call_with_inference_limit(Goal, Most, Result)),
          Error,
          ( is_interrupt(Error) -> throw(Error) ; fail )),
    Result \== inference_limit_exceeded.

% That is not the predicate's fault.
is_interrupt('$aborted').
is_interrupt(unwind(_)).

answer(Module, Name, Example-Calls, Answers) :-
    findall(Arguments,
            ( member(Call, Calls),
              fresh_variables(Call, Arguments),
              append(Arguments, [Example], All),
              Goal =.. [Name|All],
              call(Module:Goal)
            ),
            Found),
    sort(Found, Answers).
