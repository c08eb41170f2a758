/*  The boards. To add one, give its deal/2 and country/3 facts. */

%!  deal(?Board, ?Deal) is nondet.
%
%   True if Board is shared out by Deal, which is one of:
%
%     - even(Teams): at random, in shares as equal as can be
%     - uneven(Teams): one country each, and the others to any team
%     - fixed(Owners): a team for each country, in board order

deal(africa,   uneven([blue, green, red])).
deal(large,    even([blue, red])).
deal(corridor, fixed([red, red, red, red, red, red, blue, blue, blue, blue, blue, blue])).
deal(world,    even([blue, red])).

%!  country(?Board, ?Country, ?Neighbours) is nondet.
%
%   True if Country borders on Neighbours. Every border is listed from both
%   sides. The order of these facts is the board order, in which agents act.

country(africa, northafrica, [egypt, eastafrica, congo]).
country(africa, egypt, [northafrica, eastafrica]).
country(africa, eastafrica, [northafrica, egypt, congo, southafrica, madagascar]).
country(africa, congo, [northafrica, eastafrica, southafrica]).
country(africa, southafrica, [eastafrica, congo, madagascar]).
country(africa, madagascar, [eastafrica, southafrica]).

country(large, c0, [c1, c3, c4]).
country(large, c1, [c0, c2, c4]).
country(large, c2, [c1, c4, c5]).
country(large, c3, [c0, c4, c6, c7]).
country(large, c4, [c0, c1, c2, c3, c5, c7, c8]).
country(large, c5, [c2, c4, c8, c9]).
country(large, c6, [c3, c7, c10]).
country(large, c7, [c3, c4, c6, c8, c10, c11]).
country(large, c8, [c4, c5, c7, c9, c11, c12]).
country(large, c9, [c5, c8, c12, c13]).
country(large, c10, [c6, c7, c11, c14]).
country(large, c11, [c7, c8, c10, c12, c14, c15]).
country(large, c12, [c8, c9, c11, c13, c15, c16]).
country(large, c13, [c9, c12, c16]).
country(large, c14, [c10, c11, c15]).
country(large, c15, [c11, c12, c14, c16]).
country(large, c16, [c12, c13, c15]).

country(corridor, a1, [b1, a2]).
country(corridor, b1, [a1, b2]).
country(corridor, a2, [a1, b2, a3]).
country(corridor, b2, [b1, a2, b3]).
country(corridor, a3, [a2, b3, a4]).
country(corridor, b3, [b2, a3, b4]).
country(corridor, a4, [a3, b4, a5]).
country(corridor, b4, [b3, a4, b5]).
country(corridor, a5, [a4, b5, a6]).
country(corridor, b5, [b4, a5, b6]).
country(corridor, a6, [a5, b6]).
country(corridor, b6, [b5, a6]).

country(world, alaska, [northwest, alberta, kamchatka]).
country(world, northwest, [alaska, greenland, alberta, ontario]).
country(world, greenland, [northwest, ontario, quebec, iceland]).
country(world, alberta, [alaska, northwest, ontario, westus]).
country(world, ontario, [northwest, greenland, alberta, quebec, westus, eastus]).
country(world, quebec, [greenland, ontario, eastus]).
country(world, westus, [alberta, ontario, eastus, centralamerica]).
country(world, eastus, [ontario, quebec, westus, centralamerica]).
country(world, centralamerica, [westus, eastus, venezuela]).
country(world, venezuela, [centralamerica, peru, brazil]).
country(world, peru, [venezuela, brazil, argentina]).
country(world, brazil, [venezuela, peru, argentina, northafrica]).
country(world, argentina, [peru, brazil]).
country(world, iceland, [greenland, scandinavia, britain]).
country(world, scandinavia, [iceland, britain, northeurope, ukraine]).
country(world, britain, [iceland, scandinavia, northeurope, westeurope]).
country(world, northeurope, [scandinavia, britain, westeurope, southeurope, ukraine]).
country(world, westeurope, [britain, northeurope, southeurope, northafrica]).
country(world, southeurope, [northeurope, westeurope, ukraine, northafrica, egypt, middleeast]).
country(world, ukraine, [scandinavia, northeurope, southeurope, ural, afghanistan, middleeast]).
country(world, northafrica, [brazil, westeurope, southeurope, egypt, eastafrica, congo]).
country(world, egypt, [southeurope, northafrica, eastafrica, middleeast]).
country(world, eastafrica, [northafrica, egypt, congo, southafrica, madagascar, middleeast]).
country(world, congo, [northafrica, eastafrica, southafrica]).
country(world, southafrica, [eastafrica, congo, madagascar]).
country(world, madagascar, [eastafrica, southafrica]).
country(world, ural, [ukraine, siberia, afghanistan, china]).
country(world, siberia, [ural, yakutsk, irkutsk, mongolia, china]).
country(world, yakutsk, [siberia, kamchatka, irkutsk]).
country(world, kamchatka, [alaska, yakutsk, irkutsk, mongolia, japan]).
country(world, irkutsk, [siberia, yakutsk, kamchatka, mongolia]).
country(world, mongolia, [siberia, kamchatka, irkutsk, japan, china]).
country(world, japan, [kamchatka, mongolia]).
country(world, afghanistan, [ukraine, ural, china, middleeast, india]).
country(world, china, [ural, siberia, mongolia, afghanistan, india, siam]).
country(world, middleeast, [southeurope, ukraine, egypt, eastafrica, afghanistan, india]).
country(world, india, [afghanistan, china, middleeast, siam]).
country(world, siam, [china, india, indonesia]).
country(world, indonesia, [siam, newguinea, westaustralia]).
country(world, newguinea, [indonesia, westaustralia, eastaustralia]).
country(world, westaustralia, [indonesia, newguinea, eastaustralia]).
country(world, eastaustralia, [newguinea, westaustralia]).
