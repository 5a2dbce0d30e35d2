-- The latest look at each rung.
CREATE TABLE ladder_rungs (
  namespace       TEXT NOT NULL,
  ladder          TEXT NOT NULL,
  -- The repository, path and branches that were looked at. The row says nothing about any others.
  basis           TEXT NOT NULL,
  observed_at     INTEGER NOT NULL,
  rung            TEXT NOT NULL,
  branch          TEXT NOT NULL,
  source_rung     TEXT,
  revision        TEXT,
  source_revision TEXT,
  drift           TEXT NOT NULL CHECK (drift IN ('Source', 'Unknown', 'InSync', 'Drifted')),
  reason          TEXT NOT NULL,
  message         TEXT NOT NULL,
  difference      TEXT CHECK (json_type(difference) = 'object'),
  PRIMARY KEY (namespace, ladder, rung)
) STRICT;

-- Each look that found another revision or drift than the rung's previous row here.
CREATE TABLE ladder_events (
  sequence          INTEGER PRIMARY KEY AUTOINCREMENT,
  namespace         TEXT NOT NULL,
  ladder            TEXT NOT NULL,
  observed_at       INTEGER NOT NULL,
  previous_revision TEXT,
  previous_drift    TEXT,
  rung              TEXT NOT NULL,
  branch            TEXT NOT NULL,
  source_rung       TEXT,
  revision          TEXT,
  source_revision   TEXT,
  drift             TEXT NOT NULL CHECK (drift IN ('Source', 'Unknown', 'InSync', 'Drifted')),
  reason            TEXT NOT NULL,
  message           TEXT NOT NULL,
  difference        TEXT CHECK (json_type(difference) = 'object')
) STRICT;
CREATE INDEX ladder_events_by_rung ON ladder_events (namespace, ladder, rung, sequence);
