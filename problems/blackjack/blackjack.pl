/*  A script and a drawing for Gymnasium's Blackjack. The rules are the environment's.  */

%!  script(+Name, +Facts, +Actions, -Action) is det.
%
%   The policy `dealer` plays by the house's rule.

script(dealer, Facts, _, Action) :-
    memberchk(total(Total), Facts),
    (   Total < 17
    ->  Action = hit
    ;   Action = stick
    ).

%!  render(+Facts) is det.

render(Facts) :-
    memberchk(dealer(Points), Facts),
    memberchk(total(Total), Facts),
    (   Points =:= 11
    ->  Card = 'A'
    ;   Card = Points
    ),
    remark(Facts, Total, Remark),
    format("Dealer  \e[30;47m[ ~w ]\e[0m \e[37;44m[ ? ]\e[0m~n~n", [Card]),
    format("You     \e[1m~d\e[0m~w~n", [Total, Remark]).

remark(_, Total, ', bust') :-
    Total > 21,
    !.
remark(Facts, _, ', with an ace as 11') :-
    memberchk(usable_ace, Facts),
    !.
remark(_, _, '').
