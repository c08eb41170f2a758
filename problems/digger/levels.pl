/*  The drawn levels.

    A drawing is a list of rows, from the top:

      .  earth      (space)  tunnel      *  emerald
      $  bag        D  the digger        M  the monsters' den
*/

%!  level_facts(+Level, -Facts) is det.
%
%   True if Facts lay out Level: `random` for a generated one, `drawn` for any
%   of the drawings, or the name of one.

level_facts(random, Facts) :-
    !,
    random_level(Facts).
level_facts(Level, Facts) :-
    findall(Name, level(Name, _), Names),
    (   Level == drawn
    ->  random_member(Chosen, Names)
    ;   memberchk(Level, Names)
    ->  Chosen = Level
    ;   domain_error(oneof([random, drawn|Names]), Level)
    ),
    level(Chosen, Rows),
    !,
    drawing_facts(Rows, Facts).

drawing_facts(Rows, Facts) :-
    findall(Fact, drawn_fact(Rows, Fact), Unsorted),
    sort(Unsorted, Facts).

drawn_fact(Rows, Fact) :-
    nth1(Y, Rows, Row),
    atom_chars(Row, Symbols),
    nth1(X, Symbols, Symbol),
    symbol(Symbol, X, Y, Fact).

symbol(' ', X, Y, tunnel(X, Y)).
symbol('*', X, Y, emerald(X, Y)).
symbol('$', X, Y, bag(X, Y, resting)).
symbol('D', X, Y, digger(X, Y, up)).
symbol('D', X, Y, tunnel(X, Y)).
symbol('M', X, Y, den(X, Y)).
symbol('M', X, Y, tunnel(X, Y)).

%!  level(?Name, ?Rows) is nondet.

level(stairs,
      [ '..$.....$..   M',
        '.***..$.... ...',
        '.***....    .$.',
        '.***.... ...**.',
        '.....    .$.**.',
        '.$... ......**.',
        '..    ..****...',
        '.. .....****.**',
        '.. .**.......**',
        'D  .**.***.....'
      ]).
level(ring,
      [ '**...$...$....M',
        '**............ ',
        '...            ',
        '.$. ..$.$.. ...',
        '... .*****. .$.',
        '**. .*****. ...',
        '**. ....... .**',
        '**.         .**',
        '....... .....**',
        '.****..D..***..'
      ]).
level(shafts,
      [ '..            M',
        '.. .$.. ..$. ..',
        '$. .... .... .$',
        '.. .**. .**. ..',
        '*. .**. .**. .*',
        '*. .**. .**. .*',
        '*. .**. .**. .*',
        '*. ..$. .$.. .*',
        '*. .... .... .*',
        '..     D     ..'
      ]).
