CREATE TABLE repositories (
    name TEXT PRIMARY KEY,
    path BLOB NOT NULL
) STRICT;

CREATE TABLE messages (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    sender       TEXT REFERENCES repositories,
    recipient    TEXT NOT NULL REFERENCES repositories,
    text         TEXT NOT NULL,
    sent         INTEGER NOT NULL, -- seconds since 1970
    acknowledged INTEGER           -- the same, or NULL while pending
) STRICT;

-- Acknowledged messages leave this index, so their number costs a reader nothing.
CREATE INDEX pending ON messages (recipient, id) WHERE acknowledged IS NULL;
