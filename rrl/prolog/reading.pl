:- module(rrl_reading, []).

/** <module> Reading terms as data: nothing here runs what it reads

A variable comes back as '$VAR'(Name), or '$VAR'(Number) if it has no name.
*/

:- use_module(engine).
:- use_module(isolation).

:- op(200, fy, rrl_bias:(+-)), op(200, fy, rrl_bias:(-+)), op(200, fy, rrl_bias:(#)), op(900, fy, rrl_bias:not).

%!  with_operators(+Problem, +Extra, -Module) is det.
%
%   True if Module reads as Problem does, but with the operators of the module Extra on top.

with_operators(Problem, Extra, Module) :-
    atomic_list_concat([Problem, ' ', Extra], Module),
    set_module(Module:base(Problem)),
    Problem:current_prolog_flag(double_quotes, Quotes),
    set_prolog_flag(Module:double_quotes, Quotes),
    leave,
    forall(( current_op(Priority, Type, Extra:Name), \+ current_op(Priority, Type, user:Name) ),
           op(Priority, Type, Module:Name)).

%!  read_text(+Module, +Text, -Clauses) is det.
%
%   True if Clauses are the Line-Term pairs of Text, by the operators of Module.

read_text(Module, Text, Clauses) :-
    (   default_module(Module, Problem),
        rrl_engine:inference_limit(Problem, _)
    ->  enter(Problem)
    ;   leave
    ),
    setup_call_cleanup(open_string(Text, Stream), read_clauses(Module, Stream, Clauses), close(Stream)).

read_clauses(Module, Stream, Clauses) :-
    read_data(Module, Stream, Line, Term),
    (   Term == end_of_file
    ->  Clauses = []
    ;   Clauses = [Line-Term|Rest],
        read_clauses(Module, Stream, Rest)
    ).

%!  read_at(+Module, +File, +Offset, -Clause) is det.
%
%   True if Clause is End-Term for the term between the bytes Offset and End.

read_at(Module, File, Offset, End-Term) :-
    setup_call_cleanup(
        open(File, read, Stream, [encoding(utf8), bom(false)]),
        ( seek(Stream, Offset, bof, _),
          read_data(Module, Stream, _, Term),
          seek(Stream, 0, current, End)
        ),
        close(Stream)).

read_data(Module, Stream, Line, Term) :-
    % Asking for the quasi-quotations keeps their parsers from being called.
    Options = [module(Module), variable_names(Names), term_position(Position), quasi_quotations(_)],
    catch(read_term(Stream, Term, Options), error(Formal, Context), unreadable(Formal, Context, Stream)),
    stream_position_data(line_count, Position, Line),
    name_variables(Names),
    numbervars(Term, 0, _).

name_variables([]).
name_variables([Name='$VAR'(Name)|Names]) :-
    name_variables(Names).

unreadable(Formal, Context, Stream) :-
    (   nonvar(Context),
        ( Context = stream(_, Line, _, _) ; Context = file(_, Line, _, _) ),
        Line > 0
    ->  true
    ;   line_count(Stream, Line)
    ),
    (   Formal = resource_error(_)
    ->  Text = "a term is too deep or too large"
    ;   phrase(prolog:translate_message(error(Formal, _)), Lines),
        message_text(user, Lines, Text)
    ),
    reject('':Line, "~w; check the brackets, commas, quotes and full stops", [Text]).
