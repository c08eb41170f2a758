; A gardener waters plants with a can that holds enough for one, and fills it at the well. Walking costs its length.
(define (domain garden)
  (:requirements :strips :typing :negative-preconditions :equality :action-costs)
  (:types place plant - object
          bed - place)
  (:constants well - place)
  (:predicates (gardener-at ?place - place)
               (grows-in ?plant - plant ?bed - bed)
               (can-full)
               (watered ?plant - plant))
  (:functions (total-cost) - number
              (path-length ?from ?to - place) - number)

  (:action walk
    :parameters (?from ?to - place)
    :precondition (and (gardener-at ?from) (not (= ?from ?to)))
    :effect (and (not (gardener-at ?from)) (gardener-at ?to)
                 (increase (total-cost) (path-length ?from ?to))))

  (:action fill-can
    :parameters ()
    :precondition (and (gardener-at well) (not (can-full)))
    :effect (and (can-full) (increase (total-cost) 1)))

  (:action water
    :parameters (?plant - plant ?bed - bed)
    :precondition (and (gardener-at ?bed) (grows-in ?plant ?bed) (can-full))
    :effect (and (not (can-full)) (watered ?plant) (increase (total-cost) 1))))
