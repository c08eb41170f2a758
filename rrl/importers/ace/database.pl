:- module(rrl_ace, []).

/** <module> Reading a .kb file as data, beside the background knowledge in a module

Only ground facts are taken, so nothing in the file is ever called.
*/

:- use_module('../../prolog/engine').
:- use_module('../../prolog/knowledge').
:- use_module('../../prolog/reading').
:- use_module(examples, []).

% The operators of .s files. The colon of a count or a generator binds less tightly than any test.
:- op(200, fy, rrl_ace_settings:[(+-), (-+), (#)]),
   op(900, fy, rrl_ace_settings:not),
   op(950, xfy, rrl_ace_settings:(:)).

:- dynamic stored/3.                    % Name, Arity, Module

%!  open_kb(+Module, +File, -True) is det.
%
%   Opens File as the stream named Module.

open_kb(Module, File, true) :-
    forall(member(Helper, [in_example/2, in_current_example/1, within_example/2]),
           Module:import(rrl_ace_examples:Helper)),
    open(File, read, _, [encoding(utf8), bom(true), alias(Module)]).

close_kb(Module, true) :-
    close(Module).

%!  store_facts(+Module, -True) is det.
%
%   Adds all the facts of the file to Module.

store_facts(Module, true) :-
    repeat,
    next_fact(Module, Fact, Line),
    (   Fact == end_of_file
    ->  !
    ;   \+ delimiter(Fact),
        store(Module, Fact, Line),
        fail
    ).

%!  read_models(+Module, +Most, -Models) is det.
%
%   True if Models are the next Line-Facts pairs. Facts outside any model are added to Module.

read_models(_, 0, []) :-
    !.
read_models(Module, Most, Models) :-
    next_fact(Module, Fact, Line),
    (   Fact == end_of_file
    ->  Models = []
    ;   Fact = begin(model(_))
    ->  model_facts(Module, Line, Facts),
        Models = [Line-Facts|Rest],
        Fewer is Most - 1,
        read_models(Module, Fewer, Rest)
    ;   Fact = end(model(_))
    ->  reject('':Line, "this model was never begun; put begin(model(N)). before its facts", [])
    ;   (   delimiter(Fact)
        ->  true
        ;   store(Module, Fact, Line)
        ),
        read_models(Module, Most, Models)
    ).

model_facts(Module, Start, Facts) :-
    next_fact(Module, Fact, _),
    (   Fact = end(model(_))
    ->  Facts = []
    ;   ( Fact == end_of_file ; Fact = begin(model(_)) )
    ->  reject('':Start, "this model is not closed; put end(model(N)). after its facts", [])
    ;   kept_as(Module, Fact, Kept),
        Facts = [Kept|Rest],
        model_facts(Module, Start, Rest)
    ).

%!  kept_as(+Module, +Fact, -Kept) is det.
%
%   True if an example holds Fact as Kept. Two names have a meaning of their own there.

kept_as(_, action(Action), 'action/1'(Action)) :-
    !.
kept_as(_, legal(Actions), 'legal/1'(Actions)) :-
    !.
kept_as(_, Fact, Fact).

delimiter(begin(model(_))).
delimiter(end(model(_))).
delimiter(begin(background)).
delimiter(end(background)).

next_fact(Module, Fact, Line) :-
    % Asking for the quasi-quotations keeps their parsers from being called.
    catch(read_term(Module, Term, [module(Module), term_position(Position), quasi_quotations(_)]),
          error(Formal, Context),
          rrl_reading:unreadable(Formal, Context, Module)),
    stream_position_data(line_count, Position, Here),
    (   callable(Term),
        \+ code(Term),
        ground(Term)
    ->  Fact = Term,
        Line = Here
    ;   subsumes_term((:- _), Term),
        Term = (:- Directive),
        nonvar(Directive),
        declaration(Directive)
    ->  next_fact(Module, Fact, Line)
    ;   named_variables(Term, Shown),
        reject('':Here, "~p is not a ground fact; quote names that start with a capital, and move rules and \c
                         directives to the .bg file", [Shown])
    ).

code((_ :- _)).
code((:- _)).
code((?- _)).
code((_ --> _)).
code((_ => _)).
code((_ , _)).
code((_ ; _)).
code((_ -> _)).
code((\+ _)).
code(_:_).
code(Term) :-
    compound(Term),
    compound_name_arity(Term, '.', 2).  % two facts with no space between them
code([_|_]).

declaration(dynamic(_)).
declaration(discontiguous(_)).
declaration(multifile(_)).
declaration(style_check(_)).

store(Module, Fact, Line) :-
    functor(Fact, Name, Arity),
    (   stored(Name, Arity, Module)
    ->  true
    ;   catch(declare(Module, Name, Arity, _),
              error(_, _),
              reject('':Line, "~q/~d cannot hold facts; give it another name", [Name, Arity])),
        assertz(stored(Name, Arity, Module))
    ),
    assertz(Module:Fact).

%!  declare(+Module, +Name, +Arity, -True) is det.
%
%   Lets the predicate take more clauses, even if Prolog has one of that name.

declare(Module, Name, Arity, true) :-
    (   current_predicate(system:Name/Arity),
        \+ defines(Module, Name, Arity)
    ->  functor(Head, Name, Arity),
        redefine_system_predicate(Module:Head)
    ;   true
    ),
    dynamic(Module:Name/Arity).

%!  borrow(+Module, +Lender, -True) is det.
%
%   Adds the facts of Lender's file for each predicate that Module's file lacks.

borrow(Module, Lender, true) :-
    forall(( stored(Name, Arity, Lender),
             \+ defines(Module, Name, Arity),
             functor(Fact, Name, Arity),
             clause(Lender:Fact, true)
           ),
           store(Module, Fact, 0)).

%!  kind(+Module, +Name, +Arity, -Kind) is det.
%
%   True if the predicate is the user's `facts` or `rules`, `built_in` or `unknown`.

kind(Module, Name, Arity, Kind) :-
    functor(Head, Name, Arity),
    (   defines(Module, Name, Arity)
    ->  (   predicate_property(Module:Head, number_of_rules(Rules)),
            Rules > 0
        ->  Kind = rules
        ;   Kind = facts
        )
    ;   predicate_property(Module:Head, visible)
    ->  Kind = built_in
    ;   Kind = unknown
    ).

%!  defined_at(+Module, +Name, +Arity, -Place) is semidet.

defined_at(Module, Name, Arity, File-Line) :-
    functor(Head, Name, Arity),
    predicate_property(Module:Head, file(File)),
    predicate_property(Module:Head, line_count(Line)).

%!  solutions(+Module, +Template, +Goal, -Solutions) is det.

solutions(Module, Template0, Goal0, Solutions) :-
    fresh_variables(Template0-Goal0, Template-Goal),
    limited(Module, guarded(Module:findall(Template, Goal, Solutions))),
    (   ground(Solutions)
    ->  true
    ;   functor(Goal, Name, Arity),
        reject(Module:Goal, "~q/~d must list the examples, but left an argument unbound; bind it", [Name, Arity])
    ).
