-- Never trimmed. A row holds its own copy of each commit's facts, so that it outlives the other history.
CREATE TABLE decommission_events (
  sequence        INTEGER PRIMARY KEY AUTOINCREMENT,
  namespace       TEXT NOT NULL,
  kind            TEXT NOT NULL,
  name            TEXT NOT NULL,
  uid             TEXT NOT NULL,
  happened_at     INTEGER NOT NULL,
  output_commit   TEXT NOT NULL,
  source_commit   TEXT NOT NULL,
  -- These three are empty if a force-push took the source commit away before it was read.
  author          TEXT NOT NULL,
  author_email    TEXT NOT NULL,
  subject         TEXT NOT NULL,
  stack_id        TEXT NOT NULL,
  stack_url       TEXT NOT NULL,
  retention_class TEXT NOT NULL,
  type            TEXT NOT NULL CHECK (type IN ('stage', 'extension')),
  -- Of a change of stage.
  previous_stage  TEXT,
  stage           TEXT CHECK ((stage IS NOT NULL) = (type = 'stage')),
  evidence        TEXT,
  left_behind     TEXT CHECK (json_type(left_behind) = 'array'),
  -- Of an extension, as the request declares them.
  extended_to     TEXT CHECK ((extended_to IS NOT NULL) = (type = 'extension')),
  recorded_at     TEXT,
  requested_by    TEXT,
  reason          TEXT
) STRICT;
CREATE INDEX decommission_events_by_name ON decommission_events (name);

-- The last output commit whose ledger has been read into decommission_events.
CREATE TABLE ledger_position (
  only_row      INTEGER PRIMARY KEY CHECK (only_row = 1),
  output_commit TEXT NOT NULL,
  committed_at  INTEGER NOT NULL
) STRICT;
