-- Who merged or applied the commit, if that was not its author.
ALTER TABLE source_commits ADD COLUMN merger TEXT NOT NULL DEFAULT '';
-- A force-push took it off the branch.
ALTER TABLE source_commits ADD COLUMN dropped INTEGER NOT NULL DEFAULT 0;
CREATE INDEX output_commits_by_source ON output_commits (source_commit);

ALTER TABLE decommission_events ADD COLUMN merger TEXT NOT NULL DEFAULT '';
-- The commit that lifted the hold on a removal, and its author.
ALTER TABLE decommission_events ADD COLUMN released_in TEXT NOT NULL DEFAULT '';
ALTER TABLE decommission_events ADD COLUMN released_by TEXT NOT NULL DEFAULT '';

-- Set while the phase is the last one known, as the cluster cannot be seen.
ALTER TABLE requests ADD COLUMN stale_since INTEGER;
