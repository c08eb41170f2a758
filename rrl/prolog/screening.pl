:- module(rrl_screening, []).

/** <module> Finds the terms in a data file that a problem might run as code

A rule such as `holds(G, E) :- call(G, E)` runs whatever term reaches it, and that term may come from a stranger's file.
The program is left exactly as it is. Instead, data is screened as it is read, for symbols that name a predicate which
is neither the problem's own nor harmless. A symbol is Name/Arity, where an atom has arity 0.
*/

:- use_module(library(lists), [append/3, member/2]).
:- use_module(library(prolog_wrap), [wrap_predicate/4]).
:- use_module(clauses).
:- use_module(isolation).
:- use_module(knowledge).
:- use_module(own_goals).
:- use_module(own_modules).
:- use_module(readable).

:- dynamic distrusted/5.                % Problem, Setting, Word, File, Folders

%!  risky_symbols(+Problem, +Terms, +Relations, -Symbols) is det.
%
%   True if Symbols are those of Terms, and those among Relations, that could have an effect if they were called. What
%   the problem's source itself uses as data, such as an action close(Door), is left out.

risky_symbols(Problem, Terms, Relations, Symbols) :-
    ignore(predicate_property(rrl_libraries:last(_, _), autoload(_))),     % reads the libraries' index
    findall(Symbol, ( member(Symbol, Relations) ; member(Term, Terms), symbol(Term, Symbol) ), All),
    sort(All, Distinct),
    findall(Name/Arity,
            ( member(Symbol, Distinct),
              risky(Problem, Symbol, Name/Arity),
              \+ is_own_data(Problem, Name/Arity)
            ),
            Symbols).

% Besides Name/Arity, a symbol is module(Name) before a colon, or file(Name) in a list, since calling a list loads files.
symbol(Term, Symbol) :-
    compound(Term),
    !,
    compound_name_arity(Term, Name, Arity),
    (   is_list(Term)
    ->  member(Item, Term),
        ( names_file(Item), Symbol = file(Item) ; symbol(Item, Symbol) )
    ;   (   Term = Module:_
        ->  Symbol = module(Module)
        ;   Symbol = Name/Arity
        )
    ;   \+ is_list(Term),
        arg(_, Term, Argument),
        symbol(Argument, Symbol)
    ).
symbol(Text, Symbol) :-
    ( atom(Text) ; string(Text) ),
    (   atom_string(Name, Text),
        Symbol = Name/0
    ;   once(sub_atom(Text, _, _, _, '(')),                 % the problem may read it as a term
        catch(term_string(Term, Text), error(_, _), fail),
        compound(Term),
        symbol(Term, Symbol)
    ).

names_file(Item) :-
    ( atom(Item) ; string(Item) ; Item = _/Last, atom(Last) ),
    !.

risky(Problem, Name/Given, Name/Given) :-
    Most is Given + 10,                                     % as a closure, it gets more arguments
    between(Given, Most, Arity),
    current_functor(Name, Arity),
    functor(Head, Name, Arity),
    once(( own_module(Problem, _, Module), foreign_home(Module, Head, Home) )),
    \+ harmless(Home, Name),
    !.
risky(_, module(Module), (:)/2) :-
    (   atom(Module)
    ->  current_module(Module)
    ;   Module = '$VAR'(_)
    ).
risky(_, file(Item), Name/Arity) :-
    catch(absolute_file_name(Item, _, [file_type(prolog), access(read), file_errors(fail)]), error(_, _), fail),
    functor(Item, Name, Arity).

% Asking for a property of a library predicate would load it.
foreign_home(Module, Head, Home) :-
    functor(Head, Name, Arity),
    \+ defines(Module, Name, Arity),
    (   ( current_predicate(Module:Name/Arity) ; current_predicate(system:Name/Arity) )
    ->  predicate_property(Module:Head, implementation_module(Home))
    ;   predicate_property(Module:Head, autoload(File)),
        file_base_name(File, Home)
    ).

% These have no effect but to call their arguments, and cannot put together the name of something that has.
harmless(Home, _) :-
    memberchk(Home, [lists, ordsets, pairs, assoc, ugraphs, random]).
harmless(_, Name) :-
    memberchk(Name, [ ',', ;, ->, \+, not, !, ^, /, true, false, fail, =, \=, ==, \==, @<, @>, @=<, @>=, <, >, =<, >=, =:=,
                      =\=, is, succ, plus, between, length, sort, msort, memberchk, compare, var, nonvar, atom, number,
                      integer, float, atomic, compound, ground, string, is_list ]).

is_own_data(Problem, Name/Arity) :-
    own_clause(Problem, Module, Head, Body, _),
    (   compound(Head),
        arg(_, Head, Argument)
    ;   part(Module, Body, data(Argument))
    ),
    has_symbol(Argument, Name, Arity),
    !.

has_symbol(Term, Name, Arity) :-
    (   callable(Term),
        functor(Term, Name, Arity, _)
    ;   compound(Term),
        arg(_, Term, Argument),
        has_symbol(Argument, Name, Arity)
    ).

own_clause(Problem, Module, Head, Body, Reference) :-
    own_head(Problem, Module:Head),
    readable_clause(Module:Head, Body, Reference).

%!  unknown_call(+Problem, -Place) is semidet.
%
%   True if the clause at Place, which is File:Line, calls a goal that is not known until it runs.

unknown_call(Problem, File:Line) :-
    own_clause(Problem, Module, _, Body, Reference),
    Body \== true,
    part(Module, Body, unknown),
    !,
    (   clause_property(Reference, file(File)),
        clause_property(Reference, line_count(Line))
    ->  true
    ;   File:Line = '':0
    ).
unknown_call(_, '':0) :-
    current_prolog_flag(protect_static_code, true).         % no rule can be read, so any may

%!  unknown_directive(+Problem, -True) is semidet.
%
%   True if a directive called a goal that was not known until it ran.

unknown_directive(Problem, true) :-
    directive(Problem, Module, Goal),
    part(Module, Goal, unknown),
    !.

%!  part(+Module, +Goal, -Part) is nondet.
%
%   Part is `unknown` for each unknown goal within Goal, and data(Term) for each argument that is not called on the spot.

part(_, Goal, Part) :-
    var(Goal),
    !,
    Part = unknown.
part(Module, Inner:Goal, Part) :-
    !,
    (   atom(Inner)
    ->  part(Inner, Goal, Part)
    ;   ( Part = unknown ; part(Module, Goal, Part) )
    ).
part(Module, Goal, Part) :-
    compound(Goal),
    compound_name_arguments(Goal, Name, Arguments),
    compound_name_arity(Goal, Name, Arity),
    (   \+ defines(Module, Name, Arity),
        modes(Module, Goal, Modes)
    ->  arg(Position, Goal, Argument),
        arg(Position, Modes, Mode),
        argument_part(Mode, Module, Argument, Part)
    ;   member(Argument, Arguments),
        Part = data(Argument)
    ).

% First come those whose declarations say too much or too little.
modes(_, format(Format, _), format(?, Mode)) :-
    !,
    format_mode(Format, Mode).
modes(_, format(_, Format, _), format(?, ?, Mode)) :-
    !,
    format_mode(Format, Mode).
modes(_, debug(_, Format, _), debug(?, ?, Mode)) :-
    !,
    format_mode(Format, Mode).
modes(_, print_message(_, _), print_message(?, :)) :-
    !.
modes(_, Goal, Modes) :-
    compound_name_arity(Goal, Name, Arity),
    (   memberchk(Name, [assert, asserta, assertz])
    ->  functor(Modes, Name, Arity),
        arg(1, Modes, clause)
    ;   Name == (>>)
    ->  functor(Modes, Name, Arity),
        arg(2, Modes, lambda)
    ;   memberchk(Name, [retract, retractall, clause, dynamic, current_predicate, predicate_property])
    ->  functor(Modes, Name, Arity)
    ),
    !.
modes(Module, Goal, Modes) :-
    meta_arguments(Module:Goal, Modes).

format_mode(Format, Mode) :-
    (   atomic(Format),
        \+ sub_atom(Format, _, _, _, @)
    ->  Mode = (?)
    ;   Mode = (:)
    ).

argument_part(Mode, Module, Argument, Part) :-
    (   \+ ( nonvar(Mode), ( integer(Mode) ; memberchk(Mode, [^, //, :, clause, lambda]) ) )
    ->  Part = data(Argument)
    ;   var(Argument)
    ->  Part = unknown
    ;   called_part(Mode, Module, Argument, Part)
    ).

called_part(Extra, Module, Closure, Part) :-
    integer(Extra),
    strip_module(Module:Closure, Inner, Plain),
    (   callable(Plain),
        Plain \= _:_
    ->  ( compound(Plain) -> compound_name_arguments(Plain, Name, Given) ; Name-Given = Plain-[] ),
        length(Added, Extra),
        append(Given, Added, Arguments),
        Goal =.. [Name|Arguments],
        part(Inner, Goal, Part)
    ;   Part = unknown
    ).
called_part(lambda, Module, Body, Part) :-
    (   atom(Body)                                          % it may be a closure, such as `call`
    ->  called_part(1, Module, Body, Part)
    ;   part(Module, Body, Part)
    ).
called_part(^, Module, Goal, Part) :-
    (   Goal = _^Inner
    ->  argument_part(^, Module, Inner, Part)
    ;   part(Module, Goal, Part)
    ).
called_part(//, Module, Body, Part) :-
    catch(dcg_translate_rule((rule --> Body), (_ :- Goal)), error(_, _), fail),
    part(Module, Goal, Part).
called_part(clause, Module, Clause, Part) :-
    strip_module(Module:Clause, Inner, Plain),
    (   var(Plain)
    ->  Part = unknown
    ;   Plain = (_ :- Body)
    ->  part(Inner, Body, Part)
    ;   Part = data(Plain)
    ).
called_part(:, _, Argument, unknown) :-
    \+ ground(Argument).

%!  distrust(+Problem, +Setting, +Word, +File, +Folders, -True) is det.
%
%   The data file File gave Word as a part of a parameter. From now on the problem may not open a file that is named
%   after Word, if that is File itself, or seems to have come with it: it is outside the problem's Folders, and either
%   Word is a path or the file is beside File.

distrust(Problem, Setting, Word, File, Folders, true) :-
    wrap_predicate(system:open(Path, _, _), rrl_screening, Open, (rrl_screening:may_open(Path), Open)),
    wrap_predicate(system:open(Path, _, _, _), rrl_screening, Open4, (rrl_screening:may_open(Path), Open4)),
    wrap_predicate(system:see(Path), rrl_screening, See, (rrl_screening:may_open(Path), See)),
    assertz(distrusted(Problem, Setting, Word, File, Folders)).

may_open(Given) :-
    active(Problem),
    distrusted(Problem, Setting, Word, File, Folders),
    ( atom(Given) ; string(Given) ),
    file_base_name(Word, Name),
    sub_atom(Given, _, _, _, Name),
    working_directory(Here, Here),
    absolute_file_name(Given, Path, [relative_to(Here)]),
    \+ rrl_loading:is_library(Path),
    (   same_file(Path, File)
    ;   \+ ( member(Folder, Folders), is_within(Path, Folder) ),
        ( Name \== Word ; file_directory_name(File, Beside), is_within(Path, Beside) )
    ),
    !,
    throw(error(format("~w was made with --set ~w, which leads to ~w, not the problem's own file; if you trust that file, \c
                        give the setting again", [File, Setting, Path]), _)).
may_open(_).

is_within(Path, Folder) :-
    file_directory_name(Path, Parent),
    Parent \== Path,
    ( same_file(Parent, Folder) ; is_within(Parent, Folder) ),
    !.
