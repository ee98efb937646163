export const revisions = `CREATE TABLE job_revisions (
     job      TEXT NOT NULL REFERENCES jobs ON DELETE CASCADE,
     revision INTEGER NOT NULL,
     at       INTEGER,
     cause    TEXT NOT NULL,
     spec     TEXT NOT NULL,
     asked    TEXT NOT NULL,
     PRIMARY KEY (job, revision)
   ) STRICT;
   INSERT INTO job_revisions
   SELECT name, revision, iif(revision = 1, created_at, NULL), iif(revision = 1, 'created', 'edited'), spec, spec
   FROM jobs`;
