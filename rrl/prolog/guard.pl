:- module(rrl_guard, []).

/** <module> Keeps a problem from running its data as code

A rule such as `holds(G, E) :- call(G, E)` runs whatever term reaches it, and
that term may come from a stranger's policy, example or states file. So as a
problem loads, each goal that is not known until it runs is wrapped in
checked/N. That lets through only:

  - the problem's own predicates;
  - goals that the problem's source passes around as terms;
  - goals that library(sandbox) finds to have no effect outside Prolog.

A clause that names all that it calls is left as it is.
*/

:- use_module(library(lists), [append/3, member/2, nth1/3]).
:- use_module(library(occurs), [sub_term/2]).

:- dynamic problem_module/1,            % Module
           directive/1,                 % Goal: a problem's directives leave no clause to look at
           allowed/2,                   % Head, Module: what has been let through, whatever its arguments
           library_modes/3,             % Name, Arity, Modes or none
           passed_around/2.             % Pattern, Module

% Library predicates are looked up here. Looking in the problem's module would import them, before it can define its own.
:- set_module(rrl_guard_library:base(system)).

%!  guard_term(+Term, +Module, -Guarded) is semidet.
%
%   True if Guarded is the source Term with its unknown goals wrapped. Fails for a fact.

guard_term((:- Goal), Module, (:- Guarded)) :-
    assertz(directive(Module:Goal)),
    guard(Goal, source, Module, Guarded).
guard_term((Head :- Body), Module, (Head :- Guarded)) :-
    guard(Body, source, Module, Guarded).
guard_term((Head => Body), Module, (Head1 => Guarded)) :-
    (   Head = (Plain, Condition)
    ->  guard(Condition, source, Module, Condition1),
        Head1 = (Plain, Condition1)
    ;   Head1 = Head
    ),
    guard(Body, source, Module, Guarded).
guard_term((Head --> Body), Module, Guarded) :-
    catch(dcg_translate_rule((Head --> Body), Clause), error(_, _), fail),
    guard_term(Clause, Module, Guarded),
    Guarded \== Clause.

%!  guard(+Goal, +Origin, +Module, -Guarded) is det.
%
%   Origin is `source` for a goal that the problem wrote, and `data` for one
%   that was put together as it ran. Of those, each part must be allowed.

guard(Goal, _, Module, rrl_guard:checked(Module:Goal)) :-
    unknown(Goal),
    !.
guard(Inner:Goal, Origin, _, Inner:Guarded) :-
    !,
    guard(Goal, Origin, Inner, Guarded).
guard(Goal, _, _, Goal) :-
    \+ callable(Goal),
    !.
guard((First, Second), Origin, Module, (First1, Second1)) :-
    !,
    guard(First, Origin, Module, First1),
    guard(Second, Origin, Module, Second1).
guard(Goal, source, Module, Goal) :-
    \+ asserts(Goal, _),
    \+ modes(Module, Goal, _),
    !.
guard(Goal, _, Module, Goal) :-
    is_own(Module, Goal),
    !.
guard(Goal, Origin, Module, rrl_guard:checked_assert(Module:Goal)) :-
    asserts(Goal, Clause),
    (   Origin == data
    ;   unknown(Clause)
    ;   strip_module(Clause, _, (_ :- Body)),
        guard(Body, source, Module, Changed),
        Changed \== Body
    ),
    !.
guard(Goal, data, Module, Guarded) :-
    \+ is_allowed(Module, Goal),
    !,
    (   is_passed_around(Module, Goal)
    ->  guard_arguments(Goal, data, Module, Guarded)
    ;   Guarded = rrl_guard:refuse(Goal)
    ).
guard(Goal, Origin, Module, Guarded) :-
    guard_arguments(Goal, Origin, Module, Changed),
    (   ( Changed == Goal ; Origin == data ; is_control(Goal) )
    ->  Guarded = Changed
    ;   % Further down, the problem may define a predicate of this name that calls nothing.
        functor(Goal, Name, Arity),
        Guarded = (rrl_guard:is_own(Module, Name, Arity) -> Goal ; Changed)
    ).

unknown(Goal) :-
    var(Goal),
    !.
unknown(Module:Goal) :-
    (   var(Module)
    ->  true
    ;   unknown(Goal)
    ).

asserts(Goal, Clause) :-
    functor(Goal, Name, Arity, _),
    memberchk(Name, [assert, asserta, assertz]),
    between(1, 2, Arity),
    arg(1, Goal, Clause).

% No problem can define these, and they do nothing but call their arguments.
is_control(Goal) :-
    functor(Goal, Name, Arity),
    (   Name == call
    ->  true
    ;   memberchk(Name/Arity, [ (',')/2, (;)/2, (->)/2, (*->)/2, (\+)/1, (=)/2, !/0, true/0, fail/0, once/1,
                                findall/3, bagof/3, setof/3, catch/3, phrase/2, phrase/3 ])
    ).

%!  guard_arguments(+Goal, +Origin, +Module, -Guarded) is det.
%
%   Guards those arguments of Goal that it calls.

guard_arguments(Goal, Origin, Module, Guarded) :-
    (   modes(Module, Goal, Modes)
    ->  (   nth1(Position, Modes, ^),
            arg(Position, Goal, Quantified),
            unknown_within(Quantified)
        ->  Guarded = rrl_guard:checked_later(Module:Goal)   % setof/3 must see any ^ that the goal brings
        ;   Goal =.. [Name|Arguments],
            guard_each(Modes, Arguments, Origin, Module, Changed),
            Guarded =.. [Name|Changed]
        )
    ;   Guarded = Goal
    ).

unknown_within(Goal) :-
    (   unknown(Goal)
    ->  true
    ;   strip_module(Goal, _, _^Inner),
        unknown_within(Inner)
    ).

guard_each([], [], _, _, []).
guard_each([Mode|Modes], [Argument|Arguments], Origin, Module, [Changed|Rest]) :-
    guard_argument(Mode, Argument, Origin, Module, Changed),
    guard_each(Modes, Arguments, Origin, Module, Rest).

guard_argument(0, Goal, Origin, Module, Guarded) :-
    !,
    guard(Goal, Origin, Module, Guarded).
guard_argument(^, Goal, Origin, Module, Guarded) :-
    !,
    (   Goal = Home:Inner
    ->  Guarded = Home:Changed,
        guard_argument(^, Inner, Origin, Home, Changed)
    ;   Goal = Variable^Inner
    ->  Guarded = Variable^Changed,
        guard_argument(^, Inner, Origin, Module, Changed)
    ;   guard(Goal, Origin, Module, Guarded)
    ).
guard_argument(//, Body, Origin, Module, Guarded) :-
    !,
    (   nonvar(Body),
        catch(dcg_translate_rule((rule --> Body), (_ :- Goal)), error(_, _), fail),
        Goal \= phrase(Body, _, _),
        guard(Goal, Origin, Module, Changed),
        Changed == Goal
    ->  Guarded = Body
    ;   Guarded = call(rrl_guard:checked_body(Module:Body))
    ).
guard_argument(Extra, Closure, Origin, Module, Guarded) :-
    integer(Extra),
    !,
    length(Added, Extra),
    (   extended(Closure, Added, Goal),
        guard(Goal, Origin, Module, Changed),
        Changed == Goal
    ->  Guarded = Closure
    ;   Guarded = rrl_guard:checked(Module:Closure)
    ).
guard_argument(_, Argument, _, _, Argument).

extended(Closure, Added, Goal) :-
    \+ unknown(Closure),
    (   Closure = Module:Inner
    ->  Goal = Module:Longer,
        extended(Inner, Added, Longer)
    ;   callable(Closure),
        (   compound(Closure)
        ->  compound_name_arguments(Closure, Name, Given)
        ;   Name = Closure,
            Given = []
        ),
        append(Given, Added, All),
        Goal =.. [Name|All]
    ).

%!  modes(+Module, +Goal, -Modes) is semidet.
%
%   True if Goal is a meta-predicate, and Modes says which arguments it calls.

modes(_, Goal, Modes) :-
    compound(Goal),
    compound_name_arguments(Goal, >>, [Parameters, _|Arguments]),
    !,
    lambda_extra(Parameters, Arguments, Extra),
    findall(?, member(_, Arguments), Rest),
    Modes = [?, Extra|Rest].
modes(_, apply(_, Arguments), [Extra, ?]) :-
    !,
    (   is_list(Arguments)
    ->  length(Arguments, Extra)
    ;   Extra = 1
    ).
modes(Module, Goal, Modes) :-
    compound(Goal),
    compound_name_arity(Goal, Name, Arity),
    Arity > 0,
    (   Name == call
    ->  Extra is Arity - 1,
        findall(?, between(1, Extra, _), Rest),
        Modes = [Extra|Rest]
    ;   current_predicate(Module:Name/Arity)
    ->  declared_modes(Module, Goal, Modes)
    ;   library_modes(Name, Arity, Known)
    ->  Known \== none,
        Modes = Known
    ;   (   declared_modes(rrl_guard_library, Goal, Found)
        ->  true
        ;   Found = none
        ),
        assertz(library_modes(Name, Arity, Found)),
        modes(Module, Goal, Modes)
    ).

declared_modes(Module, Goal, Modes) :-
    predicate_property(Module:Goal, meta_predicate(Declared)),
    Declared =.. [_|Modes].

% The arguments that a lambda has no parameter for go on to its body.
lambda_extra(Parameters, Arguments, Extra) :-
    (   nonvar(Parameters),
        Parameters = _/List
    ->  true
    ;   List = Parameters
    ),
    length(Arguments, Given),
    (   is_list(List)
    ->  length(List, Taken),
        Extra is max(Given - Taken, 0)
    ;   Extra = Given
    ).

home(Module, Indicator, Home) :-
    (   current_predicate(Module:Indicator)
    ->  Home = Module
    ;   Home = rrl_guard_library
    ).

%!  is_own(+Module, +Goal) is semidet.
%
%   True if the problem's source defines the predicate, whose clauses are then guarded in their turn.

is_own(Module, Goal) :-
    functor(Goal, Name, Arity, _),
    is_own(Module, Name, Arity).

is_own(Module, Name, Arity) :-
    current_predicate(Module:Name/Arity),
    functor(Head, Name, Arity),
    predicate_property(Module:Head, implementation_module(Home)),
    problem_module(Home),
    (   predicate_property(Module:Head, file(_))
    ->  true
    ;   \+ current_predicate(system:Name/Arity)     % rrl puts its own version of some there
    ).

%!  is_allowed(+Module, +Goal) is semidet.
%
%   True if Goal has no effect outside Prolog, apart from the arguments that it calls.

is_allowed(Module, Goal) :-
    (   is_control(Goal)
    ;   allowed(Goal, Module)
    ),
    !.
is_allowed(Module, Goal) :-
    functor(Goal, Name, Arity, _),
    functor(Head, Name, Arity),
    home(Module, Name/Arity, Home),
    (   \+ predicate_property(Home:Head, defined)
    ->  true                                        % the problem may yet define it, or else Prolog complains
    ;   (   Name == (>>)
        ;   without_calls(Home, Head, General),
            is_sandboxed(Home:General)
        )
    ->  assertz(allowed(Head, Module))
    ;   is_sandboxed(Home:Goal)
    ).

without_calls(Module, Head, General) :-
    (   modes(Module, Head, Modes)
    ->  Head =.. [Name|_],
        findall(Argument, ( member(Mode, Modes), idle_argument(Mode, Argument) ), Arguments),
        General =.. [Name|Arguments]
    ;   General = Head
    ).

idle_argument(Mode, Argument) :-
    (   calls(Mode)
    ->  Argument = rrl_guard:idle
    ;   true
    ).

calls(Mode) :-
    (   integer(Mode)
    ->  true
    ;   memberchk(Mode, [^, //])
    ).

is_sandboxed(Goal) :-
    use_module(library(sandbox), []),
    \+ \+ catch(sandbox:safe_goal(Goal), error(_, _), fail).

:- multifile sandbox:safe_primitive/1.

sandbox:safe_primitive(rrl_guard:is_own(_, _, _)).

% A closure for any number of arguments, of which the sandbox has nothing to say.
:- forall(between(0, 9, Arity), ( functor(Idle, idle, Arity), assertz(Idle) )).

%!  is_passed_around(+Module, +Goal) is semidet.
%
%   True if the problem's source has the goal, or a closure for it, as an argument that is not called on the spot.

is_passed_around(Module, Goal) :-
    passed_around(Pattern, Module),
    subsumes_term(Pattern, Goal),
    !.
is_passed_around(Module, Goal) :-
    functor(Goal, Name, Arity, _),
    source_term(Module, Term),
    callable(Term),
    functor(Term, Name, Given, _),
    Extra is Arity - Given,
    Extra >= 0,
    length(Added, Extra),
    extended(Term, Added, Pattern),
    subsumes_term(Pattern, Goal),
    !,
    assertz(passed_around(Pattern, Module)).

source_term(Caller, Term) :-
    related(Caller, Module),
    problem_module(Module),
    (   directive(Module:Body),
        Head = directive
    ;   current_predicate(Module:Name/Arity),
        functor(Head, Name, Arity),
        predicate_property(Module:Head, implementation_module(Module)),
        catch(clause(Module:Head, Body, Reference), error(_, _), fail),
        clause_property(Reference, file(_))
    ),
    (   compound(Head),
        arg(_, Head, Argument)
    ;   data_argument(Module, Body, Argument)
    ),
    sub_term(Term, Argument).

% A goal may be written in one module of a problem and called in another, which the first has loaded.
related(Module, Module).
related(Module, Other) :-
    module_property(Module, file(File)),
    source_file_property(File, load_context(Other, _, _)),
    Other \== Module.

data_argument(Module, Goal, Argument) :-
    compound(Goal),
    (   Goal = rrl_guard:Checked
    ->  (   Checked = checked(Argument)
        ->  true
        ;   arg(1, Checked, Inner),
            data_argument(Module, Inner, Argument)
        )
    ;   Goal = _:Inner
    ->  data_argument(Module, Inner, Argument)
    ;   \+ is_own(Module, Goal),
        modes(Module, Goal, Modes)
    ->  arg(Position, Goal, Inner),
        nth1(Position, Modes, Mode),
        (   calls(Mode)
        ->  data_argument(Module, Inner, Argument)
        ;   Argument = Inner
        )
    ;   arg(_, Goal, Argument)
    ).

%!  checked(:Closure, ...) is nondet.
%
%   As call/N, for a closure that may be data.

checked(Goal) :- call_checked(Goal, []).
checked(Goal, A) :- call_checked(Goal, [A]).
checked(Goal, A, B) :- call_checked(Goal, [A, B]).
checked(Goal, A, B, C) :- call_checked(Goal, [A, B, C]).
checked(Goal, A, B, C, D) :- call_checked(Goal, [A, B, C, D]).
checked(Goal, A, B, C, D, E) :- call_checked(Goal, [A, B, C, D, E]).
checked(Goal, A, B, C, D, E, F) :- call_checked(Goal, [A, B, C, D, E, F]).
checked(Goal, A, B, C, D, E, F, G) :- call_checked(Goal, [A, B, C, D, E, F, G]).
checked(Goal, A, B, C, D, E, F, G, H) :- call_checked(Goal, [A, B, C, D, E, F, G, H]).

call_checked(Closure, Added) :-
    (   extended(Closure, Added, Whole)
    ->  strip_module(Whole, Module, Goal),
        (   is_own(Module, Goal)
        ->  call(Module:Goal)
        ;   guard(Goal, data, Module, Guarded),
            call(Module:Guarded)
        )
    ;   strip_module(Closure, _, Plain),
        must_be(callable, Plain),
        instantiation_error(Closure)
    ).

%!  checked_later(:Goal) is nondet.
%
%   Calls a meta-predicate whose arguments could not be guarded before they were bound.

checked_later(Module:Goal) :-
    guard_arguments(Goal, data, Module, Guarded),
    (   Guarded = rrl_guard:checked_later(_)
    ->  instantiation_error(Goal)
    ;   call(Module:Guarded)
    ).

%!  checked_body(:Body, ?List, ?Rest) is nondet.
%
%   As phrase/3, for a grammar body that may be data.

checked_body(Module:Body, List, Rest) :-
    must_be(nonvar, Body),
    dcg_translate_rule((rule --> Body), (rule(Before, After) :- Goal)),
    Before = List,
    After = Rest,
    call_checked(Module:Goal, []).

%!  checked_assert(:Assertion) is det.
%
%   Asserts a clause that may be data, with its body guarded.

checked_assert(Module:Assertion) :-
    Assertion =.. [Name, Clause|Reference],
    strip_module(Module:Clause, Home, Plain),
    (   nonvar(Plain),
        Plain =.. [Neck, Head, Body],
        memberchk(Neck, [(:-), (=>), (?=>)])
    ->  guard(Body, data, Home, Guarded),
        Rule =.. [Neck, Head, Guarded],
        Checked = Home:Rule
    ;   Head = Plain,
        Checked = Clause
    ),
    strip_module(Home:Head, Owner, _),
    (   ( Owner == system ; Owner == sandbox ; is_rrl(Owner) ; nonvar(Head), Head = (_, _) )
    ->  refuse(Assertion)
    ;   Allowed =.. [Name, Checked|Reference],
        call(Module:Allowed)
    ).

refuse(Goal) :-
    functor(Goal, Name, Arity, _),
    throw(error(format("it would call ~q/~d, which came as data and has effects; rrl runs only goals that the \c
                        problem's source names", [Name, Arity]), _)).

is_rrl(Module) :-
    sub_atom(Module, 0, _, _, rrl_),
    \+ sub_atom(Module, 0, _, _, rrl_problem).

% This comes last, so that it is not called before all that it needs is there.
:- multifile system:term_expansion/2.

system:term_expansion(Term, Guarded) :-
    prolog_load_context(module, Module),
    (   problem_module(Module)
    ->  true
    ;   Module \== user,
        \+ is_rrl(Module),
        module_property(Module, class(user)),
        assertz(problem_module(Module))
    ),
    nonvar(Term),
    guard_term(Term, Module, Guarded),
    Guarded \== Term.
