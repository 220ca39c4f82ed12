CREATE TABLE events (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    time TEXT NOT NULL,
    cluster TEXT NOT NULL,
    kind TEXT NOT NULL,
    consumergroup TEXT,
    topic TEXT,
    episode TEXT,
    summary TEXT NOT NULL,
    fields TEXT NOT NULL
) STRICT;
CREATE UNIQUE INDEX events_by_episode ON events (cluster, episode) WHERE episode IS NOT NULL;
CREATE INDEX events_by_kind ON events (kind);
CREATE INDEX events_by_group ON events (consumergroup) WHERE consumergroup IS NOT NULL;

CREATE TABLE clusters (
    key INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    cluster_id TEXT NOT NULL,
    last_saved INTEGER NOT NULL,
    UNIQUE (name, cluster_id)
) STRICT;

CREATE TABLE checkpoint (
    cluster INTEGER NOT NULL REFERENCES clusters ON DELETE CASCADE,
    kind TEXT NOT NULL,
    name TEXT NOT NULL,
    state BLOB NOT NULL,
    PRIMARY KEY (cluster, kind, name)
) STRICT;
