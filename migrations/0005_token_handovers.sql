-- Set on the oldest generation of a token while it is being replaced.
ALTER TABLE tokens ADD COLUMN handover_step TEXT;
ALTER TABLE tokens ADD COLUMN handover_since INTEGER;
