-- Both are empty for a commit whose signature was not checked.
ALTER TABLE source_commits ADD COLUMN signer TEXT NOT NULL DEFAULT '';
ALTER TABLE source_commits ADD COLUMN unverified TEXT NOT NULL DEFAULT '';

-- What is yet to be sent. A later message about the same subject takes the place of an earlier one.
CREATE TABLE outbox (
  sequence  INTEGER PRIMARY KEY AUTOINCREMENT,
  channel   TEXT NOT NULL CHECK (channel IN ('forge', 'notifications')),
  subject   TEXT NOT NULL,
  queued_at INTEGER NOT NULL,
  body      TEXT NOT NULL,
  UNIQUE (channel, subject)
) STRICT;

-- How far each source of messages has got, as JSON.
CREATE TABLE bookmarks (
  name  TEXT PRIMARY KEY,
  value TEXT NOT NULL
) STRICT;

CREATE TABLE pull_requests (
  number     INTEGER PRIMARY KEY,
  title      TEXT NOT NULL,
  author     TEXT NOT NULL,
  url        TEXT NOT NULL,
  head       TEXT NOT NULL,
  basis      TEXT NOT NULL,
  passes     INTEGER NOT NULL,
  summary    TEXT NOT NULL,
  planned_at INTEGER NOT NULL,
  comment    TEXT NOT NULL,
  plan       TEXT NOT NULL
) STRICT;
