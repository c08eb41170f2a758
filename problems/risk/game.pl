/*  Everything that risk.pl and report.pl share. */

:- use_module(library(aggregate)).
:- use_module(library(apply)).
:- use_module(library(error)).
:- use_module(library(lists)).
:- use_module(library(random)).

% A board of boards.pl, or a list of boards to draw one from at every start.
parameter(board, large).

named_policy(reasonable, 'reasonable.pl').
named_policy(strong, 'strong.pl').

:- include(boards).
:- include(start).
:- include(rules).
:- include(views).
:- include(tests).
:- include(vocabulary).
:- include(render).
