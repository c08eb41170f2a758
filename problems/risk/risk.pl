/*  Simple Risk, with every country as an agent.

    rules.pl describes the state. The tests here see exact army counts;
    report.pl is the same game seen through five intervals.
*/

:- include(game).

%!  army_level(+Armies, -Level) is det.
%
%   True if the tests of vocabulary.pl see Armies as Level.

army_level(Armies, Armies).
