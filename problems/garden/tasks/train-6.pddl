(define (problem garden-train-6)
  (:domain garden)
  (:objects
    bed1 bed2 bed3 bed4 - bed
    plant1 plant2 plant3 plant4 plant5 plant6 - plant)
  (:init
    (gardener-at bed3) (watered plant2) (watered plant3) (= (total-cost) 0)
    (grows-in plant1 bed3) (grows-in plant2 bed4) (grows-in plant3 bed4) (grows-in plant4 bed3) (grows-in plant5 bed4)
    (grows-in plant6 bed2)
    (= (path-length well bed1) 5) (= (path-length well bed2) 1) (= (path-length well bed3) 3)
    (= (path-length well bed4) 7) (= (path-length bed1 well) 5) (= (path-length bed1 bed2) 4)
    (= (path-length bed1 bed3) 2) (= (path-length bed1 bed4) 2) (= (path-length bed2 well) 1)
    (= (path-length bed2 bed1) 4) (= (path-length bed2 bed3) 2) (= (path-length bed2 bed4) 6)
    (= (path-length bed3 well) 3) (= (path-length bed3 bed1) 2) (= (path-length bed3 bed2) 2)
    (= (path-length bed3 bed4) 4) (= (path-length bed4 well) 7) (= (path-length bed4 bed1) 2)
    (= (path-length bed4 bed2) 6) (= (path-length bed4 bed3) 4))
  (:goal (and
    (watered plant1) (watered plant2) (watered plant3) (watered plant4) (watered plant5) (watered plant6)))
  (:metric minimize (total-cost)))
