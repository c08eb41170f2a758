/*  Tests for Gymnasium's Acrobot that hold for a swing to either side. The physics is the environment's.  */

:- include(render).

%!  pushes_along(?Link, +E) is nondet.
%!  pushes_against(?Link, +E) is nondet.
%
%   True if the action's torque is in the direction in which Link turns, or in the other.

pushes_along(Link, E) :-
    member(action(torque(Torque)), E),
    member(speed(Link, Speed), E),
    Torque*Speed > 0.

pushes_against(Link, E) :-
    member(action(torque(Torque)), E),
    member(speed(Link, Speed), E),
    Torque*Speed < 0.
