:- module(rrl_own_modules,
          [ new_problem/1,              % +Problem
            own_module/3,               % ?Problem, ?Name, ?Module
            declare_module/3,           % +Problem, +Name, -Module
            prepare_module/2,           % +Problem, +Module
            own_term/3,                 % +Problem, +Term, -Own
            meta_arguments/2            % +Goal, -Modes
          ]).

/** <module> A problem's modules, under names that no other problem has

The problem's module stands for `user`. Its module `board` becomes `<Problem>board`, and inherits from the problem's as it
would from `user`. The libraries' modules are shared.
*/

:- use_module(isolation).

:- dynamic own_module/3.                % Problem, Name, Module

%!  new_problem(+Problem) is det.
%
%   Makes the module Problem.

new_problem(Problem) :-
    assertz(own_module(Problem, user, Problem)),
    set_module(Problem:base(rrl_expansion)),
    refuse_halt(Problem).

%!  declare_module(+Problem, +Name, -Module) is det.
%
%   True if Module is what the problem calls Name.

declare_module(Problem, Name, Module) :-
    (   own_module(Problem, Name, Module)
    ->  true
    ;   atom_concat(Problem, Name, Module),
        assertz(own_module(Problem, Name, Module)),
        (   is_shared(Name)
        ->  true
        ;   set_module(Name:base(system))               % a call into it must reach the hook below, and not `user`
        )
    ).

%!  prepare_module(+Problem, +Module) is det.
%
%   Makes Module a part of the problem.

prepare_module(Problem, Module) :-
    set_module(Module:base(Problem)),
    refuse_halt(Module).

refuse_halt(Module) :-
    forall(( Halt = halt ; Halt = halt(_) ),
           ( redefine_system_predicate(Module:Halt), assertz(Module:(Halt :- throw(rrl_halt))) )).

%!  module_named(+Problem, ?Name, -Module) is det.
%
%   True if Module is the one that the problem's code means by Name.

module_named(Problem, Name, Module) :-
    (   \+ atom(Name)
    ->  Module = Name
    ;   own_module(Problem, Name, Own)
    ->  Module = Own
    ;   is_shared(Name)
    ->  Module = Name
    ;   declare_module(Problem, Name, Module),
        prepare_module(Problem, Module)
    ).

is_shared(Name) :-
    (   memberchk(Name, [system, prolog])
    ;   sub_atom(Name, 0, _, _, rrl_)
    ;   current_module(Name),
        module_property(Name, class(Class)),
        Class \== user
    ;   absolute_file_name(swi(library/Name), _, [file_type(prolog), access(read), file_errors(fail)])
    ),
    !.

is_qualified(Clause) :-
    nonvar(Clause),
    (   Clause = (Head :- _)
    ->  is_qualified(Head)
    ;   Clause = _:_
    ).

%!  in_own_module(+Context, +Predicate, +Clause, +Rest) is nondet.
%
%   Calls a Predicate such as assertz/1 or clause/2 on a Clause whose module was not known while the problem loaded.

in_own_module(Context, Predicate, Clause, Rest) :-
    active(Problem),
    (   Clause = (Name:Head :- Body)
    ->  Own = (Module:Head :- Body)
    ;   Clause = Name:Plain
    ->  Own = Module:Plain
    ),
    module_named(Problem, Name, Module),
    Goal =.. [Predicate, Own|Rest],
    call(Context:Goal).

%!  own_term(+Problem, +Term, -Own) is det.
%
%   True if Own is the clause or directive Term with the problem's names for modules. Data is left as it is.
%   A clause for a library's hook holds only while the problem is active.

own_term(Problem, Term, Own) :-
    code(Problem, Term, Renamed),
    (   while_active(Renamed, Problem, rrl_isolation:active(Problem), Guarded)
    ->  Own = Guarded
    ;   Own = Renamed
    ).

while_active((Head :- Body), Problem, Active, (Head :- Active, Body)) :-
    is_foreign(Head, Problem).
while_active((Head --> Body), Problem, Active, (Head --> {Active}, Body)) :-
    is_foreign(Head, Problem).
while_active(Module:Clause, Problem, Active, Module:Guarded) :-
    is_foreign(Module:Clause, Problem),
    (   Clause = (Head :- Body)
    ->  Guarded = (Head :- Active, Body)
    ;   Guarded = (Clause :- Active)
    ).

is_foreign(Head, Problem) :-
    nonvar(Head),
    Head = Module:_,
    atom(Module),
    \+ own_module(Problem, _, Module).

code(_, Term, Term) :-
    \+ compound(Term),
    !.
code(Problem, Name:Term, Module:Own) :-
    !,
    module_named(Problem, Name, Module),
    code(Problem, Term, Own).
code(Problem, (:- Files), (:- Own)) :-
    is_list(Files),
    !,
    argument(:, Problem, Files, Own).
code(Problem, catch(Goal, Error, Recovery), Own) :-
    subsumes_term(error(existence_error(procedure, _/_), _), Error),
    !,
    Error = error(existence_error(Kind, Missing), Context),     % Prolog names no module there if it is `user`
    code(Problem, catch(Goal, error(existence_error(Kind, Problem:Missing), Context), Recovery), Own).
code(Problem, current_module(Name), (rrl_own_modules:own_module(Problem, Name, _) -> true ; Shared)) :-
    atom(Name),
    !,
    Shared = (current_module(Name), rrl_own_modules:is_shared(Name)).
code(Problem, op(Priority, Type, Names), op(Priority, Type, Problem:Plain)) :-
    subsumes_term(system:_, Names),
    !,
    Names = _:Plain.
code(Problem, Term, Own) :-
    compound_name_arguments(Term, Name, Arguments),
    compound_name_arity(Term, Name, Arity),
    (   kinds(Name, Arity, Arguments, Kinds)
    ->  arguments(Kinds, Problem, Arguments, Renamed, Own, Goal),
        compound_name_arguments(Goal, Name, Renamed)
    ;   Own = Term
    ).

% Kinds says what each argument is, as meta_predicate/1 does.
kinds(Name, 2, _, [0, 0]) :-
    memberchk(Name, [:-, -->, =>, ',', ;, '|', ->, *->, ^, >>]),
    !.
kinds(Name, 1, _, [0]) :-
    memberchk(Name, [:-, ?-, \+, {}]),
    !.
kinds(Name, Arity, _, Kinds) :-
    takes_module(Name, Arity, Kinds),
    !.
kinds(Name, Arity, Arguments, Kinds) :-
    \+ memberchk(Name, [format, debug, '[|]']),         % their arguments are data
    \+ \+ names_module(Arguments),
    functor(Head, Name, Arity),
    prolog_load_context(module, Module),
    meta_arguments(Module:Head, Modes),
    Modes =.. [_|Kinds].

takes_module(put_attr, 3, [?, module, ?]).
takes_module(get_attr, 3, [?, module, ?]).
takes_module(del_attr, 2, [?, module]).
takes_module(abolish_module_tables, 1, [module]).
takes_module(module_property, 2, [module, ?]).
takes_module(add_import_module, 3, [module, module, ?]).
takes_module(@, 2, [0, module]).
takes_module(table, 1, [:]).
takes_module(current_predicate, 1, [:]).
takes_module(abolish, 1, [:]).
takes_module(import, 1, [:]).
takes_module(export, 1, [:]).

names_module(Term) :-
    compound(Term),
    compound_name_arity(Term, Name, Arity),
    (   ( Name/Arity == (:)/2 ; takes_module(Name, Arity, _) )
    ->  true
    ;   arg(_, Term, Argument),
        names_module(Argument)
    ).

%!  meta_arguments(+Goal, -Modes) is semidet.
%
%   True if Goal is of a meta-predicate. A library predicate is loaded, but not into the module of Goal, which may yet
%   define one of that name.

:- set_module(rrl_libraries:base(system)).

meta_arguments(Module:Head, Modes) :-
    functor(Head, Name, Arity, _),
    (   current_predicate(Module:Name/Arity)
    ->  predicate_property(Module:Head, meta_predicate(Modes))
    ;   predicate_property(rrl_libraries:Head, meta_predicate(Modes))
    ).

% Own is Goal, after any look-ups of modules that are only known when it runs.
arguments([], _, [], [], Goal, Goal).
arguments([Kind|Kinds], Problem, [Argument|Arguments], [Renamed|Rest], Own, Goal) :-
    (   Kind == (:),
        nonvar(Argument),
        Argument = Name:Term,
        var(Name)
    ->  Renamed = Module:Term,
        Own = (rrl_own_modules:module_named(Problem, Name, Module), Later)
    ;   argument(Kind, Problem, Argument, Renamed),
        Own = Later
    ),
    arguments(Kinds, Problem, Arguments, Rest, Later, Goal).

argument(Kind, Problem, Argument, Own) :-
    (   Kind == module
    ->  module_named(Problem, Argument, Own)
    ;   Kind == (:),
        compound(Argument),
        compound_name_arguments(Argument, Name, [First, Second]),
        memberchk(Name, ['[|]', ',', /, //, as])
    ->  argument(:, Problem, First, OwnFirst),
        argument(:, Problem, Second, OwnSecond),
        compound_name_arguments(Own, Name, [OwnFirst, OwnSecond])
    ;   ( integer(Kind) ; memberchk(Kind, [:, ^, //]) )
    ->  code(Problem, Argument, Own)
    ;   Own = Argument
    ).

:- multifile user:exception/3, user:portray/1, user:file_search_path/2, user:library_directory/1,
             user:message_hook/3, user:prolog_file_type/2.
:- dynamic user:exception/3, user:portray/1, user:file_search_path/2, user:library_directory/1,
           user:message_hook/3, user:prolog_file_type/2.

% A goal that is built while the problem runs has the module's name as the user wrote it.
user:exception(undefined_predicate, Indicator, retry) :-
    active(Problem),
    (   Indicator = Called:Name/Arity
    ->  (   own_module(Problem, Called, _)
        ->  Written = Called
        ;   import_module(Called, user),                % such as a temporary module
            Written = user
        )
    ;   Indicator = Name/Arity,
        Written = user
    ),
    own_module(Problem, Written, Module),
    current_predicate(Module:Name/Arity),
    functor(Head, Name, Arity),
    assertz(Written:(Head :- rrl_own_modules:call_own(Written, Head))).
% Prolog looks for its hooks in `user`.
user:exception(Kind, Context, Action) :-
    hook(exception(Kind, Context, Action)).
user:portray(Term) :-
    hook(portray(Term)).
user:file_search_path(Alias, Folder) :-
    hook(file_search_path(Alias, Folder)).
user:library_directory(Folder) :-
    hook(library_directory(Folder)).
user:prolog_file_type(Extension, Type) :-
    hook(prolog_file_type(Extension, Type)).
user:message_hook(Term, Kind, Lines) :-
    hook(message_hook(Term, Kind, Lines)).

call_own(Name, Goal) :-
    active(Problem),
    module_named(Problem, Name, Module),
    call(Module:Goal).

hook(Goal) :-
    active(Problem),
    functor(Goal, Name, Arity),
    current_predicate(Problem:Name/Arity),
    call(Problem:Goal).
