(define (problem garden-train-4)
  (:domain garden)
  (:objects
    bed1 bed2 bed3 - bed
    plant1 plant2 plant3 plant4 - plant)
  (:init
    (gardener-at bed3) (watered plant2) (= (total-cost) 0)
    (grows-in plant1 bed3) (grows-in plant2 bed1) (grows-in plant3 bed3) (grows-in plant4 bed1)
    (= (path-length well bed1) 4) (= (path-length well bed2) 4) (= (path-length well bed3) 1)
    (= (path-length bed1 well) 4) (= (path-length bed1 bed2) 8) (= (path-length bed1 bed3) 5)
    (= (path-length bed2 well) 4) (= (path-length bed2 bed1) 8) (= (path-length bed2 bed3) 3)
    (= (path-length bed3 well) 1) (= (path-length bed3 bed1) 5) (= (path-length bed3 bed2) 3))
  (:goal (and
    (watered plant1) (watered plant2) (watered plant3) (watered plant4)))
  (:metric minimize (total-cost)))
