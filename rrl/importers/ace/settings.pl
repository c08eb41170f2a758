:- module(rrl_ace_operators, []).

/** <module> The operators by which a .s file is read
*/

%!  settings_module(+Background, -Module) is det.
%
%   Module has the operators of the module Background, and then those of .s files. The colon of a count or a generator
%   binds less tightly than any test.

settings_module(Background, Module) :-
    gensym(rrl_ace_settings, Module),
    set_module(Module:base(system)),
    forall(( current_op(Priority, Kind, Background:Name),
             \+ current_op(Priority, Kind, system:Name)
           ),
           op(Priority, Kind, Module:Name)),
    op(200, fy, Module:[(+-), (-+), (#)]),
    op(900, fy, Module:not),
    op(950, xfy, Module:(:)).
