% The objects, static facts and goal of each training task. Their starts are in tasks.states.

type_object(train_1, well).
type_object(train_1, bed1).
type_object(train_1, bed2).
type_object(train_1, plant1).
type_place(train_1, well).
type_place(train_1, bed1).
type_place(train_1, bed2).
type_plant(train_1, plant1).
type_bed(train_1, bed1).
type_bed(train_1, bed2).
static_grows_in(train_1, plant1, bed2).
value_path_length(train_1, well, bed1, 3).
value_path_length(train_1, well, bed2, 2).
value_path_length(train_1, bed1, well, 3).
value_path_length(train_1, bed1, bed2, 1).
value_path_length(train_1, bed2, well, 2).
value_path_length(train_1, bed2, bed1, 1).
wanted_watered(train_1, plant1).

type_object(train_2, well).
type_object(train_2, bed1).
type_object(train_2, bed2).
type_object(train_2, plant1).
type_object(train_2, plant2).
type_place(train_2, well).
type_place(train_2, bed1).
type_place(train_2, bed2).
type_plant(train_2, plant1).
type_plant(train_2, plant2).
type_bed(train_2, bed1).
type_bed(train_2, bed2).
static_grows_in(train_2, plant1, bed1).
static_grows_in(train_2, plant2, bed1).
value_path_length(train_2, well, bed1, 4).
value_path_length(train_2, well, bed2, 5).
value_path_length(train_2, bed1, well, 4).
value_path_length(train_2, bed1, bed2, 1).
value_path_length(train_2, bed2, well, 5).
value_path_length(train_2, bed2, bed1, 1).
wanted_watered(train_2, plant1).
wanted_watered(train_2, plant2).

type_object(train_3, well).
type_object(train_3, bed1).
type_object(train_3, bed2).
type_object(train_3, bed3).
type_object(train_3, plant1).
type_object(train_3, plant2).
type_object(train_3, plant3).
type_place(train_3, well).
type_place(train_3, bed1).
type_place(train_3, bed2).
type_place(train_3, bed3).
type_plant(train_3, plant1).
type_plant(train_3, plant2).
type_plant(train_3, plant3).
type_bed(train_3, bed1).
type_bed(train_3, bed2).
type_bed(train_3, bed3).
static_grows_in(train_3, plant1, bed3).
static_grows_in(train_3, plant2, bed3).
static_grows_in(train_3, plant3, bed2).
value_path_length(train_3, well, bed1, 5).
value_path_length(train_3, well, bed2, 2).
value_path_length(train_3, well, bed3, 4).
value_path_length(train_3, bed1, well, 5).
value_path_length(train_3, bed1, bed2, 3).
value_path_length(train_3, bed1, bed3, 1).
value_path_length(train_3, bed2, well, 2).
value_path_length(train_3, bed2, bed1, 3).
value_path_length(train_3, bed2, bed3, 2).
value_path_length(train_3, bed3, well, 4).
value_path_length(train_3, bed3, bed1, 1).
value_path_length(train_3, bed3, bed2, 2).
wanted_watered(train_3, plant1).
wanted_watered(train_3, plant2).
wanted_watered(train_3, plant3).

type_object(train_4, well).
type_object(train_4, bed1).
type_object(train_4, bed2).
type_object(train_4, bed3).
type_object(train_4, plant1).
type_object(train_4, plant2).
type_object(train_4, plant3).
type_object(train_4, plant4).
type_place(train_4, well).
type_place(train_4, bed1).
type_place(train_4, bed2).
type_place(train_4, bed3).
type_plant(train_4, plant1).
type_plant(train_4, plant2).
type_plant(train_4, plant3).
type_plant(train_4, plant4).
type_bed(train_4, bed1).
type_bed(train_4, bed2).
type_bed(train_4, bed3).
static_grows_in(train_4, plant1, bed3).
static_grows_in(train_4, plant2, bed1).
static_grows_in(train_4, plant3, bed3).
static_grows_in(train_4, plant4, bed1).
value_path_length(train_4, well, bed1, 4).
value_path_length(train_4, well, bed2, 4).
value_path_length(train_4, well, bed3, 1).
value_path_length(train_4, bed1, well, 4).
value_path_length(train_4, bed1, bed2, 8).
value_path_length(train_4, bed1, bed3, 5).
value_path_length(train_4, bed2, well, 4).
value_path_length(train_4, bed2, bed1, 8).
value_path_length(train_4, bed2, bed3, 3).
value_path_length(train_4, bed3, well, 1).
value_path_length(train_4, bed3, bed1, 5).
value_path_length(train_4, bed3, bed2, 3).
wanted_watered(train_4, plant1).
wanted_watered(train_4, plant2).
wanted_watered(train_4, plant3).
wanted_watered(train_4, plant4).

type_object(train_5, well).
type_object(train_5, bed1).
type_object(train_5, bed2).
type_object(train_5, bed3).
type_object(train_5, bed4).
type_object(train_5, plant1).
type_object(train_5, plant2).
type_object(train_5, plant3).
type_object(train_5, plant4).
type_object(train_5, plant5).
type_place(train_5, well).
type_place(train_5, bed1).
type_place(train_5, bed2).
type_place(train_5, bed3).
type_place(train_5, bed4).
type_plant(train_5, plant1).
type_plant(train_5, plant2).
type_plant(train_5, plant3).
type_plant(train_5, plant4).
type_plant(train_5, plant5).
type_bed(train_5, bed1).
type_bed(train_5, bed2).
type_bed(train_5, bed3).
type_bed(train_5, bed4).
static_grows_in(train_5, plant1, bed4).
static_grows_in(train_5, plant2, bed4).
static_grows_in(train_5, plant3, bed4).
static_grows_in(train_5, plant4, bed4).
static_grows_in(train_5, plant5, bed4).
value_path_length(train_5, well, bed1, 7).
value_path_length(train_5, well, bed2, 5).
value_path_length(train_5, well, bed3, 2).
value_path_length(train_5, well, bed4, 4).
value_path_length(train_5, bed1, well, 7).
value_path_length(train_5, bed1, bed2, 2).
value_path_length(train_5, bed1, bed3, 7).
value_path_length(train_5, bed1, bed4, 3).
value_path_length(train_5, bed2, well, 5).
value_path_length(train_5, bed2, bed1, 2).
value_path_length(train_5, bed2, bed3, 5).
value_path_length(train_5, bed2, bed4, 3).
value_path_length(train_5, bed3, well, 2).
value_path_length(train_5, bed3, bed1, 7).
value_path_length(train_5, bed3, bed2, 5).
value_path_length(train_5, bed3, bed4, 4).
value_path_length(train_5, bed4, well, 4).
value_path_length(train_5, bed4, bed1, 3).
value_path_length(train_5, bed4, bed2, 3).
value_path_length(train_5, bed4, bed3, 4).
wanted_watered(train_5, plant1).
wanted_watered(train_5, plant2).
wanted_watered(train_5, plant3).
wanted_watered(train_5, plant4).
wanted_watered(train_5, plant5).

type_object(train_6, well).
type_object(train_6, bed1).
type_object(train_6, bed2).
type_object(train_6, bed3).
type_object(train_6, bed4).
type_object(train_6, plant1).
type_object(train_6, plant2).
type_object(train_6, plant3).
type_object(train_6, plant4).
type_object(train_6, plant5).
type_object(train_6, plant6).
type_place(train_6, well).
type_place(train_6, bed1).
type_place(train_6, bed2).
type_place(train_6, bed3).
type_place(train_6, bed4).
type_plant(train_6, plant1).
type_plant(train_6, plant2).
type_plant(train_6, plant3).
type_plant(train_6, plant4).
type_plant(train_6, plant5).
type_plant(train_6, plant6).
type_bed(train_6, bed1).
type_bed(train_6, bed2).
type_bed(train_6, bed3).
type_bed(train_6, bed4).
static_grows_in(train_6, plant1, bed3).
static_grows_in(train_6, plant2, bed4).
static_grows_in(train_6, plant3, bed4).
static_grows_in(train_6, plant4, bed3).
static_grows_in(train_6, plant5, bed4).
static_grows_in(train_6, plant6, bed2).
value_path_length(train_6, well, bed1, 5).
value_path_length(train_6, well, bed2, 1).
value_path_length(train_6, well, bed3, 3).
value_path_length(train_6, well, bed4, 7).
value_path_length(train_6, bed1, well, 5).
value_path_length(train_6, bed1, bed2, 4).
value_path_length(train_6, bed1, bed3, 2).
value_path_length(train_6, bed1, bed4, 2).
value_path_length(train_6, bed2, well, 1).
value_path_length(train_6, bed2, bed1, 4).
value_path_length(train_6, bed2, bed3, 2).
value_path_length(train_6, bed2, bed4, 6).
value_path_length(train_6, bed3, well, 3).
value_path_length(train_6, bed3, bed1, 2).
value_path_length(train_6, bed3, bed2, 2).
value_path_length(train_6, bed3, bed4, 4).
value_path_length(train_6, bed4, well, 7).
value_path_length(train_6, bed4, bed1, 2).
value_path_length(train_6, bed4, bed2, 6).
value_path_length(train_6, bed4, bed3, 4).
wanted_watered(train_6, plant1).
wanted_watered(train_6, plant2).
wanted_watered(train_6, plant3).
wanted_watered(train_6, plant4).
wanted_watered(train_6, plant5).
wanted_watered(train_6, plant6).
