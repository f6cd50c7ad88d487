-- The tables that discover has found in a place, each with the checks that it was given.
CREATE TABLE rowcall_discovered (
    place TEXT NOT NULL,
    name  TEXT NOT NULL,
    doc   TEXT NOT NULL,
    PRIMARY KEY (place, name)
);
