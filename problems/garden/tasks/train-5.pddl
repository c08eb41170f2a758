(define (problem garden-train-5)
  (:domain garden)
  (:objects
    bed1 bed2 bed3 bed4 - bed
    plant1 plant2 plant3 plant4 plant5 - plant)
  (:init
    (gardener-at bed2) (watered plant1) (= (total-cost) 0)
    (grows-in plant1 bed4) (grows-in plant2 bed4) (grows-in plant3 bed4) (grows-in plant4 bed4) (grows-in plant5 bed4)
    (= (path-length well bed1) 7) (= (path-length well bed2) 5) (= (path-length well bed3) 2)
    (= (path-length well bed4) 4) (= (path-length bed1 well) 7) (= (path-length bed1 bed2) 2)
    (= (path-length bed1 bed3) 7) (= (path-length bed1 bed4) 3) (= (path-length bed2 well) 5)
    (= (path-length bed2 bed1) 2) (= (path-length bed2 bed3) 5) (= (path-length bed2 bed4) 3)
    (= (path-length bed3 well) 2) (= (path-length bed3 bed1) 7) (= (path-length bed3 bed2) 5)
    (= (path-length bed3 bed4) 4) (= (path-length bed4 well) 4) (= (path-length bed4 bed1) 3)
    (= (path-length bed4 bed2) 3) (= (path-length bed4 bed3) 4))
  (:goal (and
    (watered plant1) (watered plant2) (watered plant3) (watered plant4) (watered plant5)))
  (:metric minimize (total-cost)))
