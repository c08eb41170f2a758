:- module(rrl_isolation,
          [ enter/1,                    % +Problem
            leave/0,
            active/1,                   % ?Problem
            ask_for_variables/0,
            watching_flags/1,           % :Goal
            claim_key/1,                % +Key
            lend_operator/1,            % +Operator
            operator/4,                 % +Module, +Type, +Name, -Operator
            about_to_set/1,             % +Flag
            about_to_create/3,          % +Flag, +Value, +Options
            is_visible/1                % +Flag
          ]).

/** <module> What Prolog keeps once for the process, kept once for each problem

A Problem is the module of a knowledge base. One is active at a time, and Prolog's flags, global variables, flag/3
counters, recorded database, debug topics and the operators of `user` are then its own.
*/

:- use_module(library(lists), [member/2]).

:- dynamic kept/2,                      % Problem, Setting: put away while the problem is not active
           taken/1,                     % Name: of a global variable
           claimed/1,                   % Key: a problem's, although it looks like one of Prolog's
           changed_flag/2,              % Problem, Flag
           usual_flag/2,                % Flag, Value
           own_flag/2,                  % Flag, Problem: one that neither Prolog nor a library has
           lent_operator/2.             % Operator, Usual: op/3 terms

%!  active(?Problem) is semidet.
%
%   It can change at every step, so it is no dynamic fact: retracted clauses slow a predicate until they are collected.

active(Problem) :-
    get_flag('$rrl_active', Problem),
    Problem \== 0.

%!  enter(+Problem) is det.
%
%   Makes Problem the active one.

enter(Problem) :-
    active(Problem),
    !.
enter(Problem) :-
    leave,
    set_flag('$rrl_active', Problem),
    take_over_records(Problem),
    forall(retract(kept(Problem, Setting)), restore(Setting)),
    ask_for_variables.

% Moving a record breaks the references to it, so that waits until another problem needs the database.
take_over_records(Problem) :-
    get_flag('$rrl_recorder', Problem),
    !.
take_over_records(Problem) :-
    get_flag('$rrl_recorder', Other),
    forall(( Other \== 0,
             findall(Key, ( current_key(Key), \+ is_system_key(Key) ), Keys),
             member(Key, Keys),
             recorded(Key, Term, Reference)
           ),
           ( erase(Reference), assertz(kept(Other, record(Key, Term))) )),
    set_flag('$rrl_recorder', Problem).

%!  leave is det.
%
%   Puts the active problem's settings away.

leave :-
    (   active(Problem)
    ->  set_flag('$rrl_active', 0),
        forall(take(Problem, Setting), assertz(kept(Problem, Setting)))
    ;   true
    ).

take(Problem, prolog_flag(Flag, Value)) :-
    (   changed_flag(Problem, Flag),
        usual_flag(Flag, Usual),
        user:current_prolog_flag(Flag, Value),
        Value \== Usual,
        catch(set_prolog_flag(user:Flag, Usual), error(permission_error(_, _, _), _), fail)
    ;   own_flag(Flag, Problem),
        current_prolog_flag(Flag, Value)
    ).
take(Problem, variable(Name, Hidden)) :-
    findall(Name, ( nb_current(Name, _), \+ is_system_key(Name) ), Names),
    member(Name, Names),
    ( taken(Name) -> true ; assertz(taken(Name)) ),
    atomic_list_concat([$, Problem, Name], Hidden),
    rename_variable(Name, Hidden).
take(_, counter(Key, Value)) :-
    current_flag(Key),
    (   is_system_key(Key)
    ->  sub_atom(Key, 0, _, _, '$gs_'),                 % gensym/2, but for rrl's own names
        \+ sub_atom(Key, 0, _, _, '$gs_rrl_')
    ;   true
    ),
    get_flag(Key, Value),
    Value \== 0,
    set_flag(Key, 0).
take(_, operator(Operator)) :-
    retract(lent_operator(Operator, op(Priority, Type, Name))),
    op(Priority, Type, user:Name).
take(_, debugging(Topic)) :-
    current_predicate(prolog_debug:debugging/1),
    findall(Topic, prolog_debug:debugging(Topic), Topics),
    member(Topic, Topics),
    prolog_debug:nodebug(Topic).

restore(prolog_flag(Flag, Value)) :-
    set_prolog_flag(user:Flag, Value).
restore(variable(Name, Hidden)) :-
    rename_variable(Hidden, Name).
restore(counter(Key, Value)) :-
    set_flag(Key, Value).
restore(record(Key, Term)) :-
    recordz(Key, Term).
restore(operator(Operator)) :-
    lend_operator(Operator).
restore(debugging(Topic)) :-
    prolog_debug:debug(Topic).

is_system_key(Key) :-
    atom(Key),
    sub_atom(Key, 0, _, _, $),
    \+ claimed(Key).

%!  claim_key(+Key) is det.
%
%   Notes that a problem's source stores something under Key.

claim_key(Key) :-
    (   is_system_key(Key)
    ->  assertz(claimed(Key))
    ;   true
    ).

claimed('$gensym').

% Linking copies nothing, however large the value is.
rename_variable(Old, New) :-
    nb_getval(Old, Value),
    nb_linkval(New, Value),
    nb_delete(Old).

%!  ask_for_variables is det.
%
%   Runs the hooks that make a global variable on first use. Prolog does not, for one that has been deleted.

ask_for_variables :-
    forall(( taken(Name), \+ nb_current(Name, _) ), ignore(user:exception(undefined_global_variable, Name, _))).

%!  lend_operator(+Operator) is det.
%
%   Declares Operator in `user` until the problem is left, since writeq/1 and read/1 look there.

lend_operator(op(Priority, Type, Name)) :-
    operator(user, Type, Name, Usual),
    asserta(lent_operator(op(Priority, Type, Name), Usual)),
    op(Priority, Type, user:Name).

%!  operator(+Module, +Type, +Name, -Operator) is det.
%
%   True if Operator is what Name is in Module, in the position (prefix, infix or postfix) of Type.

operator(Module, Type, Name, Operator) :-
    (   current_op(Priority, Actual, Module:Name),
        member(Position, [[fx, fy], [xf, yf], [xfx, xfy, yfx]]),
        memberchk(Type, Position),
        memberchk(Actual, Position)
    ->  Operator = op(Priority, Actual, Name)
    ;   Operator = op(0, Type, Name)
    ).

%!  watching_flags(:Goal) is semidet.
%
%   Calls Goal, and notes the flags that it changes in any way. Looking at all flags is too slow for every step.

:- meta_predicate watching_flags(0).

watching_flags(Goal) :-
    forall(user:current_prolog_flag(Flag, _), note_usual(Flag)),
    call_cleanup(once(Goal),
                 forall(( usual_flag(Flag, Usual), \+ user:current_prolog_flag(Flag, Usual) ), about_to_set(Flag))).

%!  about_to_set(+Flag) is det.
%
%   Notes that the active problem will set Flag, which a library may have made since the problem was entered.

about_to_set(Flag) :-
    (   atom(Flag),
        active(Problem),
        \+ own_flag(Flag, Problem),
        \+ changed_flag(Problem, Flag)
    ->  (   current_prolog_flag(Flag, _),
            \+ own_flag(Flag, _)
        ->  note_usual(Flag),
            assertz(changed_flag(Problem, Flag))
        ;   assertz(own_flag(Flag, Problem))
        )
    ;   true
    ).

%!  about_to_create(+Flag, +Value, +Options) is det.
%
%   As about_to_set/1. The option keep(true) must not keep another problem's value.

about_to_create(Flag, Value, Options) :-
    (   \+ is_visible(Flag),
        memberchk(keep(true), Options)
    ->  set_prolog_flag(Flag, Value)
    ;   true
    ),
    about_to_set(Flag).

note_usual(Flag) :-
    (   ( usual_flag(Flag, _) ; own_flag(Flag, _) )
    ->  true
    ;   user:current_prolog_flag(Flag, Value),
        assertz(usual_flag(Flag, Value))
    ).

%!  is_visible(+Flag) is semidet.
%
%   False for a flag that only other problems have made. Prolog cannot remove one.

is_visible(Flag) :-
    (   own_flag(Flag, _)
    ->  active(Problem),
        once(own_flag(Flag, Problem))
    ;   true
    ).
