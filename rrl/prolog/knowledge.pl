:- module(rrl_knowledge,
          [ defines/3,                  % +Module, +Name, +Arity
            fresh_variables/2           % +Ground, -Term
          ]).

/** <module> Loading a knowledge base into a module of its own
*/

:- use_module(engine).

:- dynamic loading/1, note/1, source/2, postponed/1.

:- multifile user:message_hook/3.

% load_files/2 prints errors and goes on, so they are collected instead.
user:message_hook(Term, Kind, Lines) :-
    loading(Module),
    memberchk(Kind, [error, warning]),
    (   Term = error(Formal, Context),
        nonvar(Context),
        Context = file(File, Line, _, _)
    ->  phrase(prolog:translate_message(error(Formal, _)), Shown)
    ;   Shown = Lines,
        (   source_location(File, Line)
        ->  true
        ;   File = '',
            Line = 0
        )
    ),
    (   sub_term(Halt, Term),
        Halt == rrl_halt
    ->  Text = "the knowledge base calls halt; remove that call"
    ;   message_text(Module, Shown, Text)
    ),
    assertz(note(note(Kind, File, Line, Text))).

%!  load(+Module, +Source, +Limit, -Notes) is det.
%
%   Loads Source, which is file(Path) or text(Text), and lists its errors and warnings.

load(Module, Source, Limit, Notes) :-
    prepare(Module, Limit),
    gensym(Module, Id),                 % a file may be loaded into only one module under its own name
    assertz(source(Module, Id)),
    setup_call_cleanup(
        ( open_source(Source, Stream), assertz(loading(Module)) ),
        load_within_limit(Module:Id, Stream, Limit),
        ( retractall(loading(_)), retractall(postponed(_)), close(Stream) )),
    findall(Note, retract(note(Note)), Notes).

load_within_limit(Module:Id, Stream, Limit) :-
    Generous is 4*Limit + 10_000_000,
    catch(call_with_inference_limit(load_stream(Module:Id, Stream), Generous, Result),
          Error,
          Result = Error),
    !,
    (   memberchk(Result, [!, true])
    ->  true
    ;   line_count(Stream, Line),
        (   Result == inference_limit_exceeded
        ->  Text = "a directive did not return; look for endless recursion"
        ;   Result == rrl_halt
        ->  Text = "the knowledge base calls halt; remove that call"
        ;   error_text(Module, Result, Text)
        ),
        assertz(note(note(error, '', Line, Text)))
    ).

load_stream(Module:Id, Stream) :-
    load_files(Module:Id, [stream(Stream), optimise(true)]),
    forall(retract(postponed(Goal)),
           (   call(Module:Goal)
           ->  true
           ;   print_message(warning, format("initialization goal failed: ~q", [Goal]))
           )).

open_source(file(Path), Stream) :-
    open(Path, read, Stream, [encoding(utf8), bom(true)]).
open_source(text(Text), Stream) :-
    open_string(Text, Stream).

prepare(Module, _) :-
    rrl_engine:inference_limit(Module, _),
    !.
prepare(Module, Limit) :-
    assertz(rrl_engine:inference_limit(Module, Limit)),
    set_module(Module:base(system)),
    op(900, fy, Module:not),
    dynamic(Module:parameter/2),
    % Prolog would keep these goals under the file's own name, and never run them.
    redefine_system_predicate(Module:initialization(_)),
    assertz(Module:(initialization(Goal) :- assertz(rrl_knowledge:postponed(Goal)))),
    forall(( Halt = halt ; Halt = halt(_) ),
           ( redefine_system_predicate(Module:Halt), assertz(Module:(Halt :- throw(rrl_halt))) )).

%!  included_files(+Module, -Files) is det.
%
%   True if Files are those that the knowledge base pulled in, libraries aside.

included_files(Module, Files) :-
    findall(File, pulled_in(Module, File), All),
    sort(All, Files).

pulled_in(Module, File) :-
    (   source(Module, Parent)
    ;   loaded_by(Module, [], Parent)
    ),
    included(Parent, File),
    exists_file(File).

loaded_by(Module, Importers, File) :-
    \+ memberchk(Module, Importers),
    source_file_property(Loaded, load_context(Module, _, _)),
    (   source_file_property(Loaded, module(Inner))
    ->  module_property(Inner, class(user)),
        (   File = Loaded
        ;   loaded_by(Inner, [Module|Importers], File)
        )
    ;   File = Loaded
    ).

included(File, File).
included(Parent, File) :-
    source_file_property(Parent, includes(Child, _)),
    included(Child, File).

%!  defines(+Module, +Name, +Arity) is semidet.
%
%   True if the user's own code defines or declares the predicate.

defines(Module, Name, Arity) :-
    current_predicate(Module:Name/Arity),
    functor(Head, Name, Arity),
    predicate_property(Module:Head, implementation_module(Home)),
    module_property(Home, class(user)),
    Name \== halt,
    Name/Arity \== (initialization)/1.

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
    catch(clause(Module:Head, Body, Reference), error(_, _), fail),
    clause_property(Reference, file(_)),
    sub_term(Term, Head-Body),
    callable(Term),
    functor(Term, Name, _, _),
    !.

%!  refuses_lists(+Module, +Name, +Arity, -True) is semidet.
%
%   True if the predicate has clauses, and none takes a list as its last argument.

refuses_lists(Module, Name, Arity, true) :-
    functor(Head, Name, Arity),
    \+ \+ catch(clause(Module:Head, _), error(_, _), fail),
    \+ ( ( List = [] ; List = [_|_] ), arg(Arity, Head, List), clause(Module:Head, _) ).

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

parameters(Module, Names) :-
    findall(Name, clause(Module:parameter(Name, _), _), Names).

set_parameter(Module, Name, Value, true) :-
    retractall(Module:parameter(Name, _)),
    assertz(Module:parameter(Name, Value)).

%!  named_policies(+Module, -Policies) is det.
%
%   True if Policies holds file(Name, File, DeclaringFile) and script(Name) terms.

named_policies(Module, Policies) :-
    findall(Policy, named_policy(Module, Policy), Policies).

named_policy(Module, file(Name, File, Source)) :-
    defines(Module, named_policy, 2),
    clause(Module:named_policy(Name, File), true, Reference),
    clause_property(Reference, file(Source)).
named_policy(Module, script(Name)) :-
    defines(Module, script, 4),
    clause(Module:script(Name, _, _, _), _),
    atom(Name).

%!  harmless(+Module, +Name, +Arity, -True) is semidet.
%
%   True if the predicate cannot reach outside Prolog, whatever its arguments.

harmless(Module, Name, Arity, true) :-
    functor(Head, Name, Arity),
    use_module(library(sandbox), []),
    catch(sandbox:safe_goal(Module:Head), _, fail).
