/*  Where render.pl draws each country. */

%!  place(?Board, ?Country, ?Label, ?Column, ?Row) is nondet.
%
%   True if Label is centred on this character position. In board order.

place(africa, northafrica, northafrica, 10, 0).
place(africa, egypt, egypt, 38, 0).
place(africa, eastafrica, eastafrica, 38, 4).
place(africa, congo, congo, 10, 6).
place(africa, southafrica, southafrica, 22, 10).
place(africa, madagascar, madagascar, 50, 10).

place(large, c0, c0, 12, 0).
place(large, c1, c1, 28, 0).
place(large, c2, c2, 44, 0).
place(large, c3, c3, 12, 3).
place(large, c4, c4, 28, 3).
place(large, c5, c5, 44, 3).
place(large, c6, c6, 4, 6).
place(large, c7, c7, 20, 6).
place(large, c8, c8, 36, 6).
place(large, c9, c9, 52, 6).
place(large, c10, c10, 12, 9).
place(large, c11, c11, 28, 9).
place(large, c12, c12, 44, 9).
place(large, c13, c13, 60, 9).
place(large, c14, c14, 20, 12).
place(large, c15, c15, 36, 12).
place(large, c16, c16, 52, 12).

place(corridor, a1, a1, 4, 0).
place(corridor, b1, b1, 4, 3).
place(corridor, a2, a2, 16, 0).
place(corridor, b2, b2, 16, 3).
place(corridor, a3, a3, 28, 0).
place(corridor, b3, b3, 28, 3).
place(corridor, a4, a4, 40, 0).
place(corridor, b4, b4, 40, 3).
place(corridor, a5, a5, 52, 0).
place(corridor, b5, b5, 52, 3).
place(corridor, a6, a6, 64, 0).
place(corridor, b6, b6, 64, 3).

place(world, alaska, ala, 4, 0).
place(world, northwest, nwt, 15, 0).
place(world, greenland, gre, 27, 0).
place(world, alberta, alb, 4, 3).
place(world, ontario, ont, 15, 3).
place(world, quebec, que, 26, 3).
place(world, westus, wus, 4, 6).
place(world, eastus, eus, 17, 6).
place(world, centralamerica, cam, 8, 9).
place(world, venezuela, ven, 12, 12).
place(world, peru, per, 6, 15).
place(world, brazil, bra, 20, 15).
place(world, argentina, arg, 12, 18).
place(world, iceland, ice, 38, 1).
place(world, scandinavia, sca, 49, 0).
place(world, britain, gbr, 36, 4).
place(world, northeurope, neu, 47, 5).
place(world, westeurope, weu, 34, 8).
place(world, southeurope, seu, 46, 9).
place(world, ukraine, ukr, 58, 3).
place(world, northafrica, naf, 34, 13).
place(world, egypt, egy, 46, 12).
place(world, eastafrica, eaf, 51, 15).
place(world, congo, con, 38, 16).
place(world, southafrica, saf, 42, 19).
place(world, madagascar, mad, 55, 19).
place(world, ural, ura, 68, 2).
place(world, siberia, sib, 76, 0).
place(world, yakutsk, yak, 86, 0).
place(world, kamchatka, kam, 96, 2).
place(world, irkutsk, irk, 85, 3).
place(world, mongolia, mon, 86, 6).
place(world, japan, jap, 96, 8).
place(world, afghanistan, afg, 66, 7).
place(world, china, chi, 77, 8).
place(world, middleeast, mea, 58, 11).
place(world, india, ind, 70, 12).
place(world, siam, sia, 81, 12).
place(world, indonesia, ino, 79, 15).
place(world, newguinea, ngu, 92, 15).
place(world, westaustralia, wau, 80, 18).
place(world, eastaustralia, eau, 93, 18).
