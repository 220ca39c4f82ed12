-- One row: the steady clock at the last write, on which the checkpoint's times are, and the wall clock at that moment.
CREATE TABLE IF NOT EXISTS clock (steady INTEGER NOT NULL, wall INTEGER NOT NULL) STRICT;

-- Each is a difference between the clocks of two runs, which does not count towards the age of the events up to this id.
CREATE TABLE IF NOT EXISTS leaps (last_event INTEGER NOT NULL, millis INTEGER NOT NULL) STRICT;
