(define (problem garden-train-2)
  (:domain garden)
  (:objects
    bed1 bed2 - bed
    plant1 plant2 - plant)
  (:init
    (gardener-at bed2) (= (total-cost) 0)
    (grows-in plant1 bed1) (grows-in plant2 bed1)
    (= (path-length well bed1) 4) (= (path-length well bed2) 5) (= (path-length bed1 well) 4)
    (= (path-length bed1 bed2) 1) (= (path-length bed2 well) 5) (= (path-length bed2 bed1) 1))
  (:goal (and
    (watered plant1) (watered plant2)))
  (:metric minimize (total-cost)))
