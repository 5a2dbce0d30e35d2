-- The stacks that a commit concerns without editing their own request: by a dependant, a ladder or the policy.
CREATE TABLE source_stacks (
  source_sequence INTEGER NOT NULL REFERENCES source_commits ON DELETE CASCADE,
  namespace       TEXT NOT NULL,
  kind            TEXT NOT NULL,
  name            TEXT NOT NULL,
  PRIMARY KEY (source_sequence, namespace, kind, name)
) STRICT, WITHOUT ROWID;
CREATE INDEX source_stacks_by_name ON source_stacks (name);

-- For the commits that are there already, a request's stack is the one whose directory of manifests it shares.
INSERT OR IGNORE INTO source_stacks
  SELECT source_sequence, stacks.namespace, stacks.kind, stacks.name
  FROM source_changes JOIN requests AS dependants USING (namespace, kind, name)
  CROSS JOIN requests AS stacks
    ON stacks.namespace = dependants.namespace AND stacks.kind = 'GrafanaCloudStackRequest'
    AND stacks.name = substr(json_extract(dependants.document, '$.unit'), length('manifests/' || dependants.namespace || '/') + 1)
  WHERE dependants.kind != stacks.kind;
