:- module(rrl_probing, []).

/** <module> Trying a predicate as a test
*/

:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module(engine).
:- use_module(knowledge).

%!  answers(+Module, +Name, +Most, +Questions, -Answers) is semidet.
%
%   Each question is Example-Calls, where a call is a list of arguments with '$VAR'(N) for each free one. Its answers
%   are those lists for which Name holds. Fails if Name raises, leaves an argument free, or takes Most inferences.

answers(Module, Name, Most, Questions, Answers) :-
    catch(limited(Module, call_with_inference_limit(maplist(answer(Module, Name), Questions, Answers), Most, Result)),
          Error,
          ( is_interrupt(Error) -> throw(Error) ; fail )),
    Result \== inference_limit_exceeded,
    ground(Answers).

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
