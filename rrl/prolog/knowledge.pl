:- module(rrl_knowledge,
          [ defines/3,                  % +Module, +Name, +Arity
            fresh_variables/2           % +Ground, -Term
          ]).

/** <module> What a knowledge base defines
*/

:- use_module(engine).
:- use_module(readable).

%!  defines(+Module, +Name, +Arity) is semidet.
%
%   True if the user's own code defines or declares the predicate.

defines(Module, Name, Arity) :-
    current_predicate(Module:Name/Arity),
    functor(Head, Name, Arity),
    predicate_property(Module:Head, implementation_module(Home)),
    module_property(Home, class(user)),
    Name \== halt.

defined(Module, Name, Arity, true) :-
    defines(Module, Name, Arity).

%!  near_misses(+Module, +Wanted, -Misses) is det.
%
%   True if Misses holds miss(Name, Other, File, Line) for each Name/Arity of Wanted that is defined only as Name/Other.

near_misses(Module, Wanted, Misses) :-
    findall(miss(Name, Other, File, Line),
            ( member(Name/Arity, Wanted),
              \+ defines(Module, Name, Arity),
              defines(Module, Name, Other),
              functor(Head, Name, Other),
              predicate_property(Module:Head, file(File)),
              predicate_property(Module:Head, line_count(Line))
            ),
            Misses).

%!  mentions(+Module, +Name, -True) is semidet.
%
%   True if a term of this Name occurs in a clause that the user wrote for a predicate with another.

mentions(Module, Name, true) :-
    defines(Module, Other, Arity),
    Other \== Name,
    functor(Head, Other, Arity),
    readable_clause(Module:Head, Body, Reference),
    clause_property(Reference, file(_)),
    sub_term(Term, Head-Body),
    callable(Term),
    functor(Term, Name, _, _),
    !.

%!  head_arguments(+Module, +Name, +Arity, +Position, -Indicators) is det.

head_arguments(Module, Name, Arity, Position, Indicators) :-
    functor(Head, Name, Arity),
    findall(Found/Count,
            ( readable_clause(Module:Head, _),
              arg(Position, Head, Argument),
              callable(Argument),
              functor(Argument, Found, Count, _)
            ),
            Indicators).

%!  refuses_lists(+Module, +Name, +Arity, -True) is semidet.
%
%   True if the predicate has clauses, and none takes a list as its last argument.

refuses_lists(Module, Name, Arity, true) :-
    functor(Head, Name, Arity),
    \+ \+ readable_clause(Module:Head, _),
    \+ ( ( List = [] ; List = [_|_] ), arg(Arity, Head, List), readable_clause(Module:Head, _) ).

built_in(Name, Arity, true) :-
    current_predicate(system:Name/Arity).

in_library(Module, Name, Arity, true) :-
    functor(Head, Name, Arity),
    (   predicate_property(Module:Head, autoload(_))
    ->  true
    ;   predicate_property(Module:Head, imported_from(_))
    ).

add_clause(Module, Ground, true) :-
    fresh_variables(Ground, Clause),
    assertz(Module:Clause).

add_table(Module, Ground, true) :-
    fresh_variables(Ground, Predicate),
    (   Predicate = Name/Arity
    ->  true
    ;   functor(Predicate, Name, Arity)
    ),
    dynamic(Module:Name/Arity),
    table(Module:Predicate).

%!  fresh_variables(+Ground, -Term) is det.
%
%   True if Term is Ground with a variable for each '$VAR'(Name).

fresh_variables(Ground, Term) :-
    fresh_variables(Ground, Term, _).

fresh_variables('$VAR'(Name), Variable, Known) :-
    !,
    memberchk(Name-Variable, Known).
fresh_variables(Ground, Term, Known) :-
    (   compound(Ground)
    ->  compound_name_arguments(Ground, Name, Arguments),
        fresh_arguments(Arguments, Terms, Known),
        compound_name_arguments(Term, Name, Terms)
    ;   Term = Ground
    ).

fresh_arguments([], [], _).
fresh_arguments([Ground|Grounds], [Term|Terms], Known) :-
    fresh_variables(Ground, Term, Known),
    fresh_arguments(Grounds, Terms, Known).

%!  named_policies(+Module, -Policies) is det.
%
%   True if Policies holds file(Name, File, DeclaringFile) and script(Name) terms.

named_policies(Module, Policies) :-
    findall(Policy, named_policy(Module, Policy), Policies).

named_policy(Module, file(Name, File, Source)) :-
    defines(Module, named_policy, 2),
    readable_clause(Module:named_policy(Name, File), true, Reference),
    clause_property(Reference, file(Source)).
named_policy(Module, script(Name)) :-
    defines(Module, script, 4),
    readable_clause(Module:script(Name, _, _, _), _),
    atom(Name).

%!  harmless(+Module, +Name, +Arity, -True) is semidet.
%
%   True if the predicate cannot reach outside Prolog, whatever its arguments.

harmless(Module, Name, Arity, true) :-
    functor(Head, Name, Arity),
    use_module(library(sandbox), []),
    catch(sandbox:safe_goal(Module:Head), _, fail).
