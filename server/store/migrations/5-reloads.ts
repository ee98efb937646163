export const reloads = `CREATE TABLE reloads (
     id       INTEGER PRIMARY KEY AUTOINCREMENT,
     job      TEXT NOT NULL REFERENCES jobs ON DELETE CASCADE,
     ended_at INTEGER,
     progress TEXT NOT NULL
   ) STRICT;
   CREATE UNIQUE INDEX one_reload_per_job ON reloads (job) WHERE ended_at IS NULL;
   CREATE TABLE reload_removed_keys (
     reload INTEGER NOT NULL REFERENCES reloads ON DELETE CASCADE,
     key    TEXT NOT NULL,
     PRIMARY KEY (reload, key)
   ) STRICT, WITHOUT ROWID`;
