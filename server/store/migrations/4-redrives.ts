export const redrives = `CREATE TABLE dead_letter_books (
     job        TEXT PRIMARY KEY REFERENCES jobs ON DELETE CASCADE,
     topic_id   TEXT,
     read_up_to TEXT NOT NULL DEFAULT '[]',
     rewound    INTEGER NOT NULL DEFAULT 0,
     written    INTEGER NOT NULL DEFAULT 0,
     replaced   INTEGER NOT NULL DEFAULT 0,
     skipped    INTEGER NOT NULL DEFAULT 0,
     rows       INTEGER NOT NULL DEFAULT 0
   ) STRICT;

   CREATE TABLE dead_letter_groups (
     id      INTEGER PRIMARY KEY AUTOINCREMENT,
     job     TEXT NOT NULL REFERENCES jobs ON DELETE CASCADE,
     field   TEXT,
     problem TEXT NOT NULL,
     size    INTEGER NOT NULL DEFAULT 0
   ) STRICT;
   CREATE INDEX dead_letter_groups_by_cause ON dead_letter_groups (job, problem, field);

   CREATE TABLE dead_letters (
     id               INTEGER PRIMARY KEY,
     job              TEXT NOT NULL REFERENCES jobs ON DELETE CASCADE,
     topic            TEXT NOT NULL,
     generation       INTEGER NOT NULL,
     partition        INTEGER NOT NULL,
     offset           INTEGER NOT NULL,
     group_id         INTEGER, -- Null once it is cleared.
     letter_partition INTEGER NOT NULL,
     letter_offset    INTEGER NOT NULL,
     bytes            INTEGER NOT NULL,
     settled          INTEGER NOT NULL DEFAULT 0, -- The ledger has its redrive.
     rewound          INTEGER NOT NULL DEFAULT 0, -- Its next copy is a second, counted reading.
     reworded         INTEGER NOT NULL DEFAULT 0, -- Its next copy only brings a new reason.
     UNIQUE (job, topic, generation, partition, offset)
   ) STRICT;
   CREATE INDEX dead_letters_by_job ON dead_letters (job) WHERE group_id IS NOT NULL;
   CREATE INDEX dead_letters_by_group ON dead_letters (group_id) WHERE group_id IS NOT NULL;

   CREATE TRIGGER dead_letter_added AFTER INSERT ON dead_letters BEGIN
     UPDATE dead_letter_groups SET size = size + 1 WHERE id = new.group_id;
   END;
   CREATE TRIGGER dead_letter_regrouped AFTER UPDATE OF group_id ON dead_letters BEGIN
     UPDATE dead_letter_groups SET size = size - 1 WHERE id = old.group_id;
     UPDATE dead_letter_groups SET size = size + 1 WHERE id = new.group_id;
   END;
   CREATE TRIGGER dead_letter_read_again AFTER UPDATE OF rewound ON dead_letters
   WHEN old.rewound AND NOT new.rewound AND NOT old.settled BEGIN
     UPDATE dead_letter_books SET replaced = replaced + 1 WHERE job = new.job;
   END`;
