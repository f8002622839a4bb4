-- Format 1. Ids that are cached in memory are AUTOINCREMENT, so that none is ever given out twice.

CREATE TABLE meta (key TEXT PRIMARY KEY, value) WITHOUT ROWID;

CREATE TABLE files (
    id INTEGER PRIMARY KEY,
    path BLOB NOT NULL UNIQUE,  -- Relative to the folder. Bytes, since a name need not be UTF-8.
    signature TEXT NOT NULL,    -- Differs once the file has changed.
    fitted TEXT NOT NULL,       -- The encoder whose window its passages were cut to.
    abilities TEXT              -- If some of it could not be read: what the readers could do then.
);

-- What a reader could not search and, without a file, what the walk left out.
CREATE TABLE unsearched (
    file INTEGER REFERENCES files ON DELETE CASCADE,
    path BLOB NOT NULL,
    reason TEXT NOT NULL
);
CREATE INDEX unsearched_by_file ON unsearched (file);

CREATE TABLE documents (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    file INTEGER NOT NULL REFERENCES files,
    member TEXT NOT NULL,
    name TEXT NOT NULL,         -- The words of its path, as keyword search sees them.
    type TEXT NOT NULL,
    date REAL NOT NULL,
    language TEXT NOT NULL
);
CREATE INDEX documents_by_file ON documents (file);
CREATE INDEX documents_by_language ON documents (language);

CREATE TABLE passages (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    document INTEGER NOT NULL REFERENCES documents,
    position INTEGER NOT NULL,
    vector INTEGER,             -- NULL until it is embedded.
    text TEXT NOT NULL,
    heading TEXT NOT NULL,
    place TEXT NOT NULL,
    page INTEGER,
    line INTEGER,
    unit TEXT NOT NULL
);
CREATE INDEX passages_by_document ON passages (document, position);
CREATE INDEX passages_by_vector ON passages (vector, document);

-- One row per passage. terms.py does the analysis, so FTS5 only splits at spaces.
CREATE VIRTUAL TABLE terms USING fts5 (
    name, heading, words, extras, content = '', tokenize = "ascii tokenchars '+#'"
);
INSERT INTO terms (terms, rank) VALUES ('secure-delete', 1);

-- Passages with the same text share a vector, whatever file they are in.
CREATE TABLE vectors (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    digest BLOB NOT NULL UNIQUE,
    half BLOB NOT NULL          -- Little-endian float16.
);

-- HNSW graphs over ranges of vector ids. They hold links only, so deleting a vector erases it.
CREATE TABLE graphs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    first INTEGER NOT NULL,
    last INTEGER NOT NULL,
    size INTEGER NOT NULL,
    checksum INTEGER NOT NULL,
    links BLOB NOT NULL
);

-- What the writer wrote, as a JSON list, by a digest of the writer, the prompt and the sampling.
CREATE TABLE hypotheses (
    id INTEGER PRIMARY KEY,
    request BLOB NOT NULL UNIQUE,
    question TEXT NOT NULL,
    texts TEXT NOT NULL
);

-- Queries that the user ran in the UI.
CREATE TABLE history (id INTEGER PRIMARY KEY, query TEXT NOT NULL UNIQUE);
