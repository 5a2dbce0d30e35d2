-- The keys "freeze" and "rollout" of the status, as JSON.
ALTER TABLE status ADD COLUMN pacing TEXT NOT NULL DEFAULT '{}';
