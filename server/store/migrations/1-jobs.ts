export const jobs = `CREATE TABLE jobs (
     name        TEXT PRIMARY KEY,
     spec        TEXT NOT NULL,
     revision    INTEGER NOT NULL,
     run_id      TEXT NOT NULL,
     paused      INTEGER NOT NULL DEFAULT 0,
     halt_reason TEXT,
     positions   TEXT NOT NULL DEFAULT '[]',
     created_at  INTEGER NOT NULL
   ) STRICT`;
