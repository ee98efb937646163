export const timeline = `CREATE TABLE job_events (
     id      INTEGER PRIMARY KEY,
     job     TEXT NOT NULL REFERENCES jobs ON DELETE CASCADE,
     at      INTEGER NOT NULL,
     kind    TEXT NOT NULL,
     message TEXT NOT NULL,
     field   TEXT
   ) STRICT;
   CREATE INDEX job_events_by_job ON job_events (job, id)`;
