:- module(rrl_engine,
          [ serve/2,                    % +Goal, -Reply
            limited/2,                  % +Module, :Goal
            guarded/1,                  % :Goal
            reject/3,                   % +Culprit, +Format, +Arguments
            complaint/2,                % +Error, -Complaint
            error_text/3,               % +Module, +Error, -Text
            message_text/3,             % +Module, +Lines, -Text
            named_variables/2           % +Term, -Copy
          ]).

/** <module> Calls from Python, and the guards around users' code

Python gets ok(Result) or error(File, Line, Text). Terms cross ground, with
variables as '$VAR'(Name).
*/

:- use_module(chance).
:- use_module(isolation).
:- use_module(table_space).

:- dynamic inference_limit/2,           % Module, Inferences
           plain_problem/2.             % Module, Inferences: of one that has no tables and sets no seed

:- set_prolog_flag(encoding, utf8).
:- set_prolog_flag(stack_limit, 400_000_000).
% Standard output is for results, so what users' code prints goes to standard error.
:- set_stream(user_error, alias(user_output)), set_output(user_error).

%!  serve(+Goal, -Reply) is nondet.
%
%   Calls Goal with a last argument for its result. Reply is that result, or its error.
%   If the first argument is a problem's module, that problem becomes the active one.

serve(Goal, Reply) :-
    catch(( enter_problem_of(Goal), call(Goal, Result), Reply = ok(Result) ),
          Error,
          complaint(Error, Reply)).

enter_problem_of(_:Goal) :-
    (   compound(Goal),
        arg(1, Goal, Module),
        inference_limit(Module, _)
    ->  enter(Module)
    ;   true
    ).

% No problem's flags and operators may bear on how rrl's own code is read.
load_module(File, true) :-
    (   active(Module)
    ->  setup_call_cleanup(leave, use_module(File, []), enter(Module))
    ;   use_module(File, [])
    ),
    % Nor may its own member/2, which `user` lends to goals that it builds, take the place of the library's.
    forall(( current_module(Own), sub_atom(Own, 0, _, _, rrl_), module_property(Own, file(_)), import_module(Own, user) ),
           set_module(Own:base(system))).

version_text(Text) :-
    current_prolog_flag(version_data, swi(Major, Minor, Patch, _)),
    atomic_list_concat([Major, Minor, Patch], '.', Text).

%!  limited(+Module, :Goal) is semidet.
%
%   Calls Goal once, with the problem active and within its limit on inferences.

:- meta_predicate limited(+, 0).

limited(Module, Goal) :-
    plain_problem(Module, Limit),
    active(Module),
    !,
    call_with_inference_limit(Goal, Limit, Result),
    !,
    (   Result == inference_limit_exceeded
    ->  reject_endless(Module)
    ;   true
    ).
limited(Module, Goal) :-
    inference_limit(Module, Limit),
    enter(Module),
    trim_tables,
    (   call_with_inference_limit(Goal, Limit, Result)
    ->  end_own_seed
    ;   end_own_seed,
        fail
    ),
    (   Result == inference_limit_exceeded
    ->  reject_endless(Module)
    ;   true
    ).

reject_endless(Module) :-
    cause(inference_limit_exceeded, Module, Cause),
    reject(none, "the problem's rules ~w", [Cause]).

%!  guarded(:Goal) is nondet.
%
%   Calls a user's Goal, which gets the blame for any error.

guarded(Goal) :-
    catch(Goal, Error, throw(blame(Goal, Error))).

%!  reject(+Culprit, +Format, +Arguments).
%
%   Reports bad input at the definition of the goal Culprit, or at File:Line.

reject(Culprit, Format, Arguments) :-
    current_prolog_flag(print_write_options, Usual),
    setup_call_cleanup(
        set_prolog_flag(print_write_options, [quoted(true), numbervars(true), max_depth(14)]),
        format(string(Text), Format, Arguments),
        set_prolog_flag(print_write_options, Usual)),
    location(Culprit, File, Line),
    throw(complaint(File, Line, Text)).

location(File:Line, File, Line) :-
    integer(Line),
    !.
location(Goal, File, Line) :-
    predicate_property(Goal, file(File)),
    predicate_property(Goal, line_count(Line)),
    !.
location(_, '', 0).

%!  undefined_call(+Module, ?Indicator, -Place, -Text) is nondet.
%
%   True if a clause at Place calls the undefined predicate. lint.pl defines it.

:- multifile undefined_call/4.

%!  complaint(+Error, -Complaint) is det.
%
%   True if Complaint is the error/3 term that tells a user of Error.

complaint(complaint(File, Line, Text), error(File, Line, Text)) :-
    !.
complaint(blame(Module:_, error(existence_error(procedure, Missing), _)), error(File, Line, Text)) :-
    undefined_call(Module, Missing, File:Line, Text),
    !.
complaint(blame(Module:Called, Error), error(File, Line, Text)) :-
    !,
    (   Called = findall(_, Goal, _)
    ->  true
    ;   Goal = Called
    ),
    location(Module:Goal, File, Line),
    functor(Goal, Name, Arity),
    cause(Error, Module, Cause),
    format(string(Text), "~q/~d ~w", [Name, Arity, Cause]).
complaint(Error, error('', 0, Text)) :-
    error_text(user, Error, Text).

cause(inference_limit_exceeded, Module, Cause) :-
    !,
    inference_limit(Module, Limit),
    format(string(Cause),
           "did not return within ~D inferences; look for endless recursion, or raise problem.max_inferences",
           [Limit]).
cause(error(resource_error(_), _), _, "ran out of stack; look for endless recursion") :-
    !.
cause(rrl_halt, _, "called halt; remove that call") :-
    !.
cause(error(assertion_error(_, Goal), _), Module, Cause) :-
    !,
    strip_module(Module:Goal, _, Plain),
    named_variables(Plain, Shown),
    format(string(Cause), "failed the assertion ~W", [Shown, [quoted(true), numbervars(true), max_depth(14)]]).
cause(Error, Module, Cause) :-
    error_text(Module, Error, Text),
    string_concat("raised an error: ", Text, Cause).

%!  error_text(+Module, +Error, -Text) is det.
%
%   True if Text is Prolog's message for Error, as message_text/3 gives it.

error_text(Module, Error, Text) :-
    (   subsumes_term(error(existence_error(procedure, _), _), Error)
    ->  Error = error(existence_error(_, Missing), _),
        Lines = ['Unknown procedure: ~q'-[Missing]]     % Prolog would go on to suggest other problems' predicates
    ;   phrase(prolog:translate_message(Error), Lines)
    ),
    message_text(Module, Lines, Text).

%!  message_text(+Module, +Lines, -Text) is det.
%
%   True if Text is the message on one line, without the name of Module.

message_text(Module, Lines, Text) :-
    with_output_to(string(Printed), print_message_lines(current_output, '', Lines)),
    atom_concat(Module, :, Prefix),
    atomic_list_concat(Parts, Prefix, Printed),
    atomic_list_concat(Parts, Unqualified),
    (   Module == user
    ->  Plain = Unqualified
    ;   atomic_list_concat(Pieces, Module, Unqualified),    % it also starts the names of the problem's other modules
        atomic_list_concat(Pieces, Plain)
    ),
    normalize_space(string(Text), Plain).

%!  named_variables(+Term, -Copy) is det.
%
%   True if Copy is Term with '$VAR'(Number) for each variable.

named_variables(Term, Copy) :-
    copy_term(Term, Copy),
    numbervars(Copy, 0, _).
