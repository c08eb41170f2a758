:- module(rrl_loading, []).

/** <module> Loading a knowledge base and the files that it loads, afresh for each problem

Prolog loads a file once for the process, and knows it by its path. So each problem spells the paths of its own files
in a way of its own, such as /././home/kb.pl.
*/

:- use_module(library(lists), [member/2]).
:- use_module(library(prolog_wrap), [wrap_predicate/4]).
:- use_module(chance).
:- use_module(engine).
:- use_module(isolation).
:- use_module(library_macros).
:- use_module(own_goals).
:- use_module(own_modules).
:- use_module(parameters).

:- dynamic loading/1,                   % Problem
           note/1,
           source/3,                    % Problem, Path, Id: the name under which Prolog has it
           file_module/2,               % Id, Module
           opened/2,                    % Problem, Path
           postponed/1,                 % Goal
           count/1.

:- create_prolog_flag(optimise_debug, default, [keep(true), type(atom)]).      % from 9.2, library(debug) makes it

%!  create(+Problem, +Limit, -True) is det.
%
%   Makes an empty problem, whose steps may take Limit inferences.

create(Problem, Limit, true) :-
    assertz(rrl_engine:inference_limit(Problem, Limit)),
    assertz(rrl_engine:plain_problem(Problem, Limit)),
    new_problem(Problem),
    enter(Problem),
    forall(current_op(Priority, Type, user:($)), op(Priority, Type, Problem:($))),      % only `user` has it
    seed_draws(Problem, 0, _).          % training, testing and every worker must build the same problem

%!  allow_not(+Problem, -True) is det.
%
%   Makes `not` a prefix operator, as it is in ACE.

allow_not(Problem, true) :-
    op(900, fy, Problem:not).

%!  load(+Problem, +Source, +Parameters, +Optimise, -Notes) is det.
%
%   Loads Source, which is file(Path) or text(Text). Notes has a note(Kind, File, Line, Text) for each `warning`,
%   `error` and `syntax` error, and for each sign that `optimising` changes the program.

load(Problem, Source, Parameters, Optimise, Notes) :-
    working_directory(Folder, Folder),
    configure(Problem, Parameters),
    draw_for(Problem),
    setup_call_cleanup(
        ( open_source(Source, Problem, Id, Stream), assertz(loading(Problem)) ),
        watching_flags(( load_within_limit(Problem, Id, Stream, Optimise), lend_syntax(Problem) )),
        ( retractall(loading(_)), retractall(postponed(_)), close(Stream), working_directory(_, Folder),
          '$set_source_module'(user)        % a load that was aborted leaves it, and with it its operators, in force
        )),
    end_configuring(Problem),
    end_own_seed,
    ask_for_variables,
    findall(Note,
            (   retract(note(Note))
            ;   Optimise == true,
                uses_optimise_flag(Problem),
                Note = note(optimising, '', 0, "")
            ),
            Notes).

load_within_limit(Problem, Id, Stream, Optimise) :-
    rrl_engine:inference_limit(Problem, Limit),
    Generous is 4*Limit + 10_000_000,
    catch(call_with_inference_limit(load_program(Problem:Id, Stream, Optimise), Generous, Result),
          Error,
          Result = Error),
    !,
    (   memberchk(Result, [!, true])
    ->  true
    ;   line_count(Stream, Line),
        (   fatal(Result, Text)
        ->  true
        ;   error_text(Problem, Result, Text)
        ),
        assertz(note(note(error, '', Line, Text)))
    ).

fatal(inference_limit_exceeded, "a directive did not return; look for endless recursion").
fatal(rrl_halt, "the knowledge base calls halt; remove that call").

load_program(Source, Stream, Optimise) :-
    (   Optimise == true
    ->  setup_call_cleanup(set_prolog_flag(optimise_debug, false),      % or else assertion/1 and debug/3 are dropped
                           load_files(Source, [stream(Stream), optimise(true)]),
                           set_prolog_flag(optimise_debug, default))
    ;   load_files(Source, [stream(Stream)])
    ),
    forall(retract(postponed(Goal)),
           (   call(Goal)
           ->  true
           ;   print_message(warning, format("initialization goal failed: ~q", [Goal]))
           )).

open_source(file(Path), Problem, Id, Stream) :-
    source_id(Problem, Path, Id),
    open(Path, read, Stream, [encoding(utf8), bom(true)]),
    set_stream(Stream, file_name(Id)).
open_source(text(Text), Problem, Id, Stream) :-
    next_number(Number),
    atom_concat(Problem, Number, Id),
    assertz(source(Problem, Id, Id)),
    open_string(Text, Stream).

source_id(Problem, Path, Id) :-
    known_source(Problem, Path, Id),
    !.
source_id(Problem, Path, Id) :-
    next_number(Number),
    format(atom(Binary), "~2r", [Number]),
    findall(Step, ( sub_atom(Binary, _, 1, _, Digit), memberchk(Digit-Step, ['1'-'/.', '0'-'//.']) ), Steps),
    atomic_list_concat(Steps, Detour),
    atom_concat(Detour, Path, Id),
    assertz(source(Problem, Path, Id)).

known_source(Problem, Path, Id) :-
    source(Problem, Known, Id),
    same_file(Known, Path).

next_number(Number) :-
    (   retract(count(Last))
    ->  Number is Last + 1
    ;   Number = 1
    ),
    assertz(count(Number)).

% Reading and writing terms, as the problem runs, go by the syntax of `user`.
lend_syntax(Problem) :-
    operators(Problem, Own),
    operators(user, Usual),
    forall(( ( member(Operator, Own), \+ memberchk(Operator, Usual)
             ; member(Operator, Usual), \+ memberchk(Operator, Own)
             ),
             Operator = op(_, Type, Name),
             operator(Problem, Type, Name, Lent),
             Lent \== op(900, fy, not)
           ),
           lend_operator(Lent)),
    forall(( member(Flag, [double_quotes, back_quotes, character_escapes, rational_syntax, var_prefix]),
             current_prolog_flag(Problem:Flag, Value)
           ),
           set_prolog_flag(user:Flag, Value)).

operators(Module, Operators) :-
    findall(op(Priority, Type, Name), current_op(Priority, Type, Module:Name), Operators).

:- multifile user:prolog_load_file/2.

user:prolog_load_file(Module:Specification, Options) :-
    active(Problem),
    own_module(Problem, _, Module),
    absolute_file_name(Specification, Path, [file_type(prolog), access(read), file_errors(fail)]),
    \+ is_library(Path),
    \+ file_name_extension(_, qlf, Path),
    load_own(Problem, Module, Path, Options).

is_library(Path) :-
    absolute_file_name(swi(.), Home, [file_type(directory), solutions(all)]),
    atom_concat(Home, /, Prefix),
    sub_atom(Path, 0, _, _, Prefix),
    !.

load_own(Problem, Module, Path, Options) :-
    known_source(Problem, Path, Id),
    memberchk(if(Condition), Options),
    Condition \== true,
    (   file_module(Id, Loaded)
    ->  '$import_from_loaded_module'(Loaded, Module, Options)
    ;   ( Module == Problem ; source_file_property(Id, load_context(Module, _, _)) )
    ),
    !.
load_own(Problem, Module, Path, Options) :-
    setup_call_cleanup(
        open_source(file(Path), Problem, Id, Stream),
        ( forall(memberchk(encoding(Encoding), Options), set_stream(Stream, encoding(Encoding))),
          load_files(Module:Id, [stream(Stream)|Options])
        ),
        close(Stream)).

% load_files/2 prints errors and goes on, so they are collected instead.
collect(Term, Kind, Lines) :-
    loading(Problem),
    memberchk(Kind, [error, warning]),
    (   subsumes_term(error(_, file(_, _, _, _)), Term)
    ->  Term = error(Formal, file(File, Line, _, _)),
        phrase(prolog:translate_message(error(Formal, _)), Shown)
    ;   Shown = Lines,
        (   ( Term = initialization_error(_, _, File:Line) ; Term = initialization_failure(_, File:Line) )
        ->  true
        ;   source_location(File, Line)
        ->  true
        ;   File = '',
            Line = 0
        )
    ),
    (   Term = initialization_error(_, Cause, _),
        fatal(Cause, Text)
    ->  true
    ;   Term = initialization_failure(_, _)
    ->  Text = "the initialization goal failed"
    ;   ( Term = initialization_error(_, Cause, _) ; Cause = Term ),
        subsumes_term(error(existence_error(procedure, _), _), Cause)
    ->  error_text(Problem, Cause, Text)
    ;   message_text(Problem, Shown, Text)
    ),
    (   subsumes_term(error(_, context(system:'$record_clause'/_, _)), Term),
        current_prolog_flag(optimise, true)
    ->  Told = optimising                               % Prolog checks arithmetic early when it optimises
    ;   subsumes_term(error(syntax_error(_), _), Term)
    ->  Told = syntax
    ;   Told = Kind
    ),
    assertz(note(note(Told, File, Line, Text))).

% First, so that the problem's own hook cannot hide an error.
:- asserta((user:message_hook(Term, Kind, Lines) :- collect(Term, Kind, Lines))).

% Every source of a problem passes through this module, after the problem's own expansions.
:- set_module(rrl_expansion:base(system)), set_module(rrl_expansion:class(library)).

rrl_expansion:term_expansion(Term, _, Expanded, _) :-
    (   is_plain_fact(Term)
    ->  Own = Term
    ;   active(Problem),
        prolog_load_context(source, Id),
        source(Problem, _, Id),
        notice_directive(Problem, Term),
        once(own_terms(Problem, Id, Term, Own))
    ),
    (   ( user:term_expansion(Own, _, Expanded, _) ; user:term_expansion(Own, Expanded) )
    ->  true
    ;   Own \== Term,
        Expanded = Own
    ).

rrl_expansion:goal_expansion(Goal, _, _, _) :-
    compound(Goal),
    notice(Goal),
    fail.
rrl_expansion:goal_expansion(Goal, _, Expanded, _) :-
    (   own_goal(Goal, Expanded)
    ;   user:goal_expansion(Goal, _, Expanded, _)
    ;   user:goal_expansion(Goal, Expanded)
    ).

is_plain_fact(Term) :-
    compound(Term),
    compound_name_arity(Term, Name, _),
    \+ memberchk(Name, [:-, ?-, -->, =>, :, parameter]).

own_terms(Problem, Id, Term, Own) :-
    ( Term = (:- Directive) ; Term = (?- Directive) ),
    nonvar(Directive),
    own_directive(Directive, Problem, Id, Own).
own_terms(Problem, _, Term, Clauses) :-
    own_term(Problem, Term, Own),
    (   configured_clause(Problem, Own, Configured)
    ->  Clauses = Configured
    ;   Clauses = Own
    ).

own_directive(Header, Problem, Id, [(:- Own), (:- rrl_own_modules:prepare_module(Problem, Module))]) :-
    Header =.. [module, Name, Exports|Dialects],
    (   var(Name)
    ->  file_base_name(Id, Base),
        file_name_extension(Name, _, Base)
    ;   \+ memberchk(Name, [user, system])
    ),
    declare_module(Problem, Name, Module),
    assertz(file_module(Id, Module)),
    Own =.. [module, Module, Exports|Dialects].
own_directive(initialization(Goal, When), Problem, _, (:- assertz(rrl_loading:postponed(Module:Own)))) :-
    When == program,
    prolog_load_context(module, Module),
    own_term(Problem, (:- Goal), (:- Own)).
own_directive(table(Tabled), _, _, _) :-
    notice(table(Tabled)),
    fail.
own_directive(Autoload, _, _, (:- Load)) :-
    Autoload =.. [autoload, File|Imports],
    File \= library(_),                                 % so that the problem is whole once it has loaded
    Load =.. [use_module, File|Imports].
own_directive(Unit, Problem, _, (:- Own)) :-            % library(plunit) makes a module for each unit
    Unit =.. [Marker, Name|Options],
    memberchk(Marker, [begin_tests, end_tests]),
    atom_concat(Problem, Name, Unique),
    Own =.. [Marker, Unique|Options].

:- wrap_predicate(system:open(File, Mode, _), rrl, Open, (Open, rrl_loading:note_opened(File, Mode))),
   wrap_predicate(system:open(File, Mode, _, _), rrl, Open4, (Open4, rrl_loading:note_opened(File, Mode))),
   wrap_predicate(system:see(File), rrl, See, (See, rrl_loading:note_opened(File, read))).

note_opened(File, Mode) :-
    (   Mode == read,
        loading(Problem),
        ( atom(File) ; string(File) )
    ->  working_directory(Folder, Folder),
        absolute_file_name(File, Path, [relative_to(Folder)]),
        ( opened(Problem, Path) -> true ; assertz(opened(Problem, Path)) )
    ;   true
    ).

%!  source_files(+Problem, -Files) is det.
%
%   True if Files are those that the knowledge base loaded or included, libraries aside.

source_files(Problem, Files) :-
    once(source(Problem, Main, _)),
    findall(File,
            ( source(Problem, Path, Id),
              ( Path \== Main, File = Path ; included(Id, File) ),
              exists_file(File)
            ),
            All),
    sort(All, Files).

included(Parent, File) :-
    source_file_property(Parent, includes(Child, _)),
    (   File = Child
    ;   included(Child, File)
    ).

%!  opened_files(+Problem, -Files) is det.
%
%   True if Files are all that were opened for reading while the knowledge base loaded, in that order. Libraries
%   are left out, and so are their indexes, which Prolog reads once for the process.

opened_files(Problem, Files) :-
    findall(File,
            ( opened(Problem, File), exists_file(File), \+ is_library(File), \+ file_base_name(File, 'INDEX.pl') ),
            Files).
