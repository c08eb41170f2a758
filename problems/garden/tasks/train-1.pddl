(define (problem garden-train-1)
  (:domain garden)
  (:objects
    bed1 bed2 - bed
    plant1 - plant)
  (:init
    (gardener-at well) (= (total-cost) 0)
    (grows-in plant1 bed2)
    (= (path-length well bed1) 3) (= (path-length well bed2) 2) (= (path-length bed1 well) 3)
    (= (path-length bed1 bed2) 1) (= (path-length bed2 well) 2) (= (path-length bed2 bed1) 1))
  (:goal (and
    (watered plant1)))
  (:metric minimize (total-cost)))
