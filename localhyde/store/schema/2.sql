-- From format 1 to format 2.

-- Which documents the user found relevant to a question. They name files by path, to outlive a rebuild.
CREATE TABLE judgements (
    id INTEGER PRIMARY KEY,
    question TEXT NOT NULL,
    path BLOB,                  -- NULL from when the file goes until the update knows whether it was renamed.
    member TEXT NOT NULL,
    grade INTEGER NOT NULL,     -- 0 is not relevant.
    stamp TEXT,                 -- Meanwhile, what a rename would leave unchanged of the file's signature.
    UNIQUE (question, path, member)
);
CREATE INDEX judgements_by_path ON judgements (path);

-- The judged questions that `tune` has learnt from, with their vectors as little-endian float16.
CREATE TABLE familiar (id INTEGER PRIMARY KEY, question TEXT NOT NULL UNIQUE, half BLOB NOT NULL);

-- These two make erasure cost what has changed, not the size of the index.

-- Vectors that have lost a passage, and may have no other.
CREATE TABLE loosened (vector INTEGER PRIMARY KEY);
INSERT INTO loosened SELECT id FROM vectors WHERE (SELECT value FROM meta WHERE key = 'to erase');

-- The pages of a plain index that were written since their unused parts were last zeroed.
CREATE TABLE touched (page INTEGER PRIMARY KEY);
WITH RECURSIVE every (page) AS (
    SELECT page_count FROM pragma_page_count UNION ALL SELECT page - 1 FROM every WHERE page > 1
)
INSERT INTO touched SELECT page FROM every;

DELETE FROM meta WHERE key IN ('graphs tended', 'vector deletions');
INSERT INTO meta SELECT 'thinned graphs', json_group_array(id) FROM graphs;
