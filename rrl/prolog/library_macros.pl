:- module(rrl_library_macros, []).

/** <module> Libraries that rewrite every clause loaded after them

Their rewriting can change what a clause means: a compiled lambda, for one, no longer shares variables with its clause.
So it applies only to a problem that has itself imported the library.
*/

:- use_module(library(lists), [member/2]).
:- use_module(library(prolog_wrap), [wrap_predicate/4]).
:- use_module(isolation).
:- use_module(own_modules).

:- forall(member(Hook, [goal_expansion(Goal, _), goal_expansion(Goal, _, _, _)]),
          wrap_predicate(system:Hook, rrl, Expand, ( \+ rrl_library_macros:is_hidden(Goal), Expand ))).

is_hidden(Goal) :-
    compound(Goal),
    compound_name_arity(Goal, Name, _),
    rewrites(Library, Names),
    memberchk(Name, Names),
    active(Problem),
    prolog_load_context(module, Context),
    own_module(Problem, _, Context),
    \+ imports(Problem, Library).

rewrites(yall, [>>, /]).
rewrites(arithmetic, [is, =:=, =\=, <, >, =<, >=]).
rewrites(apply_macros, [maplist, once, ignore, forall, phrase, call_dcg]).

imports(Problem, Library) :-
    current_module(Library),
    module_property(Library, exports(Exports)),
    own_module(Problem, _, Module),
    member(Name/Arity, Exports),
    current_predicate(Module:Name/Arity),
    functor(Head, Name, Arity),
    predicate_property(Module:Head, imported_from(Library)).
