:- module(rrl_readable,
          [ has_readable_clauses/1,     % +Head
            readable_clause/2,          % +Head, -Body
            readable_clause/3           % +Head, -Body, -Reference
          ]).

/** <module> Access to a problem's clauses, whatever flags it has set
*/

:- use_module(library(lists), [member/2]).

%!  has_readable_clauses(+Head) is semidet.
%
%   True if the predicate is Prolog, and nothing but tabling stands between a call and its clauses. The wrapper of
%   arithmetic_draws.pl changes no answer.

has_readable_clauses(Head) :-
    \+ predicate_property(Head, foreign),
    \+ ( current_prolog_flag(protect_static_code, true), predicate_property(Head, static) ),
    \+ ( predicate_property(Head, wrapped(Names)), Names \== [table], Names \== [rrl_draws] ).

%!  readable_clause(+Head, -Body) is nondet.
%!  readable_clause(+Head, -Body, -Reference) is nondet.
%
%   As clause/2 and clause/3, but the flag iso hides nothing, and they raise no error.

readable_clause(Head, Body) :-
    readable(clause(Head, Body)).

readable_clause(Head, Body, Reference) :-
    readable(clause(Head, Body, Reference)).

readable(Goal) :-
    (   current_prolog_flag(iso, true)
    ->  setup_call_cleanup(set_prolog_flag(iso, false), findall(Goal, readable(Goal), Found), set_prolog_flag(iso, true)),
        member(Goal, Found)
    ;   catch(Goal, error(permission_error(_, _, _), _), fail)
    ).
