(define (problem garden-train-3)
  (:domain garden)
  (:objects
    bed1 bed2 bed3 - bed
    plant1 plant2 plant3 - plant)
  (:init
    (gardener-at bed3) (watered plant1) (= (total-cost) 0)
    (grows-in plant1 bed3) (grows-in plant2 bed3) (grows-in plant3 bed2)
    (= (path-length well bed1) 5) (= (path-length well bed2) 2) (= (path-length well bed3) 4)
    (= (path-length bed1 well) 5) (= (path-length bed1 bed2) 3) (= (path-length bed1 bed3) 1)
    (= (path-length bed2 well) 2) (= (path-length bed2 bed1) 3) (= (path-length bed2 bed3) 2)
    (= (path-length bed3 well) 4) (= (path-length bed3 bed1) 1) (= (path-length bed3 bed2) 2))
  (:goal (and
    (watered plant1) (watered plant2) (watered plant3)))
  (:metric minimize (total-cost)))
