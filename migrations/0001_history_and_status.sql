-- Times are seconds since 1970 (UTC).

CREATE TABLE output_commits (
  sequence      INTEGER PRIMARY KEY AUTOINCREMENT,
  id            TEXT NOT NULL UNIQUE,
  source_commit TEXT NOT NULL,
  subject       TEXT NOT NULL,
  committed_at  INTEGER NOT NULL
) STRICT;

CREATE TABLE output_changes (
  output_sequence INTEGER NOT NULL REFERENCES output_commits ON DELETE CASCADE,
  namespace       TEXT NOT NULL,
  kind            TEXT NOT NULL,
  name            TEXT NOT NULL,
  type            TEXT NOT NULL,
  summary         TEXT NOT NULL
) STRICT;
CREATE INDEX output_changes_by_commit ON output_changes (output_sequence);
CREATE INDEX output_changes_by_request ON output_changes (namespace, kind, name);

CREATE TABLE source_commits (
  sequence       INTEGER PRIMARY KEY AUTOINCREMENT,
  id             TEXT NOT NULL UNIQUE,
  author         TEXT NOT NULL,
  subject        TEXT NOT NULL,
  committed_at   INTEGER NOT NULL,
  seen_at        INTEGER NOT NULL,
  policy_changed INTEGER NOT NULL,
  forced         INTEGER NOT NULL,
  -- A decided commit without an output commit changed no output.
  decided        INTEGER NOT NULL DEFAULT 0,
  output_commit  TEXT
) STRICT;
CREATE INDEX source_commits_undecided ON source_commits (sequence) WHERE decided = 0;

CREATE TABLE source_changes (
  source_sequence INTEGER NOT NULL REFERENCES source_commits ON DELETE CASCADE,
  change          TEXT NOT NULL CHECK (change IN ('added', 'changed', 'removed')),
  namespace       TEXT NOT NULL,
  kind            TEXT NOT NULL,
  name            TEXT NOT NULL,
  PRIMARY KEY (source_sequence, change, namespace, kind, name)
) STRICT, WITHOUT ROWID;
CREATE INDEX source_changes_by_request ON source_changes (namespace, kind, name);

-- Not the newest row of source_commits: a force-push can go back to a commit that is already there.
CREATE TABLE source_head (
  only_row INTEGER PRIMARY KEY CHECK (only_row = 1),
  id       TEXT NOT NULL
) STRICT;

CREATE TABLE drift (
  sequence          INTEGER PRIMARY KEY AUTOINCREMENT,
  kind              TEXT NOT NULL CHECK (kind IN ('unapplied', 'provider', 'stray', 'branch', 'ladder')),
  subject           TEXT NOT NULL,
  detail            TEXT NOT NULL,
  request_namespace TEXT,
  request_kind      TEXT,
  request_name      TEXT,
  opened_at         INTEGER NOT NULL,
  closed_at         INTEGER
) STRICT;
CREATE UNIQUE INDEX drift_open ON drift (kind, subject) WHERE closed_at IS NULL;

CREATE TABLE status (
  only_row      INTEGER PRIMARY KEY CHECK (only_row = 1),
  decided_at    INTEGER NOT NULL,
  source_branch TEXT NOT NULL,
  source_commit TEXT NOT NULL,
  output_branch TEXT NOT NULL,
  output_commit TEXT NOT NULL
) STRICT;

-- What concerns the whole repository: a hold's text, or a diagnostic as JSON.
CREATE TABLE notices (
  type     TEXT NOT NULL CHECK (type IN ('hold', 'diagnostic')),
  position INTEGER NOT NULL,
  body     TEXT NOT NULL,
  PRIMARY KEY (type, position)
) STRICT;

CREATE TABLE health (
  component  TEXT PRIMARY KEY,
  state      TEXT NOT NULL,
  message    TEXT NOT NULL,
  since      INTEGER NOT NULL,
  last_ok_at INTEGER
) STRICT;

-- The document comes last, so that reading the other columns never loads its overflow pages.
CREATE TABLE requests (
  namespace   TEXT NOT NULL,
  kind        TEXT NOT NULL,
  name        TEXT NOT NULL,
  phase       TEXT NOT NULL,
  phase_since INTEGER NOT NULL,
  reason      TEXT NOT NULL,
  message     TEXT NOT NULL,
  path        TEXT NOT NULL,
  digest      INTEGER NOT NULL,
  document    TEXT NOT NULL CHECK (json_type(document) = 'object'),
  PRIMARY KEY (namespace, kind, name)
) STRICT;
CREATE INDEX requests_by_phase ON requests (phase, namespace, name, kind);
-- Lets a pass find the changed requests without reading the table.
CREATE INDEX requests_digests ON requests (namespace, kind, name, digest);
