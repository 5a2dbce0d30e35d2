ALTER TABLE requests RENAME TO old_requests;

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
  digest      INTEGER NOT NULL DEFAULT 0,
  spec_digest TEXT NOT NULL DEFAULT '',
  gate        TEXT NOT NULL DEFAULT '',
  gate_since  INTEGER NOT NULL DEFAULT 0,
  stage       TEXT NOT NULL DEFAULT 'None',
  deadline    INTEGER,
  document    TEXT NOT NULL CHECK (json_type(document) = 'object'),
  PRIMARY KEY (namespace, kind, name)
) STRICT;
-- No digest matches, so the next pass fills in the rest.
INSERT INTO requests (namespace, kind, name, phase, phase_since, reason, message, path, document)
  SELECT namespace, kind, name, phase, phase_since, reason, message, path, document FROM old_requests;
DROP TABLE old_requests;

CREATE INDEX requests_by_phase ON requests (phase);
-- Lets a pass find the changed requests without reading the table.
CREATE INDEX requests_digests ON requests (namespace, kind, name, digest);
-- All that a search or a sort needs, so that neither reads a document.
CREATE INDEX requests_listing ON requests (kind, namespace, name, phase, phase_since, reason, message, path);
CREATE INDEX requests_at_gates ON requests (gate_since) WHERE gate != '';
CREATE INDEX requests_in_stages ON requests (stage) WHERE stage != 'None';
CREATE INDEX requests_by_deadline ON requests (deadline) WHERE deadline IS NOT NULL;

CREATE TABLE milestones (
  namespace TEXT NOT NULL,
  kind      TEXT NOT NULL,
  name      TEXT NOT NULL,
  milestone TEXT NOT NULL CHECK (milestone IN ('accepted', 'published', 'applied', 'ready')),
  -- While `known` is 0 these two are the last that was known, so that an outage does not reset an age.
  reached   INTEGER,
  since     INTEGER NOT NULL,
  known     INTEGER NOT NULL,
  PRIMARY KEY (namespace, kind, name, milestone),
  FOREIGN KEY (namespace, kind, name) REFERENCES requests ON DELETE CASCADE
) STRICT, WITHOUT ROWID;

CREATE TABLE tokens (
  namespace  TEXT NOT NULL,
  kind       TEXT NOT NULL,
  name       TEXT NOT NULL,
  token      TEXT NOT NULL,
  expires_at INTEGER NOT NULL,
  PRIMARY KEY (namespace, kind, name, token),
  FOREIGN KEY (namespace, kind, name) REFERENCES requests ON DELETE CASCADE
) STRICT, WITHOUT ROWID;
CREATE INDEX tokens_by_expiry ON tokens (expires_at);

CREATE TABLE phase_changes (
  sequence       INTEGER PRIMARY KEY AUTOINCREMENT,
  namespace      TEXT NOT NULL,
  kind           TEXT NOT NULL,
  name           TEXT NOT NULL,
  changed_at     INTEGER NOT NULL,
  previous_phase TEXT,
  phase          TEXT NOT NULL,
  reason         TEXT NOT NULL,
  message        TEXT NOT NULL
) STRICT;
CREATE INDEX phase_changes_by_request ON phase_changes (namespace, kind, name);

-- Since when each published child has been absent from the cluster or different there. It is drift after the grace.
CREATE TABLE unapplied_children (
  subject TEXT PRIMARY KEY,
  since   INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE INDEX drift_by_request ON drift (request_namespace, request_kind, request_name);
CREATE INDEX drift_still_open ON drift (sequence) WHERE closed_at IS NULL;

-- The kinds that have a stray object. They are still observed after a restart, even if no request needs them.
CREATE TABLE stray_kinds (
  api_group TEXT NOT NULL,
  version   TEXT NOT NULL,
  kind      TEXT NOT NULL,
  plural    TEXT NOT NULL
) STRICT;
