-- Facts about the workspace, settings included, as JSON.
CREATE TABLE facts (key TEXT PRIMARY KEY, value TEXT NOT NULL);

-- What was imported. Dates are ISO to the precision known.
CREATE TABLE attractions (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL);
CREATE TABLE attraction_keys ( -- every name it has had, folded, so that a later import finds it
    key TEXT PRIMARY KEY,
    attraction_id INTEGER NOT NULL REFERENCES attractions ON DELETE CASCADE
);
CREATE TABLE images (hash TEXT PRIMARY KEY, width INTEGER NOT NULL, height INTEGER NOT NULL, date TEXT);
CREATE TABLE previews (
    hash TEXT PRIMARY KEY REFERENCES images ON DELETE CASCADE,
    thumbnail BLOB NOT NULL,
    preview BLOB NOT NULL
);
CREATE TABLE photos (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    attraction_id INTEGER NOT NULL REFERENCES attractions ON DELETE CASCADE,
    hash TEXT NOT NULL REFERENCES images,
    source TEXT NOT NULL CHECK (source IN ('visitor', 'official')),
    file TEXT NOT NULL,
    date TEXT, visitor TEXT, origin TEXT, language TEXT, trip_type TEXT,
    link TEXT, credit TEXT, licence TEXT, review TEXT,
    UNIQUE (attraction_id, hash, source)
);
CREATE INDEX photos_by_hash ON photos (hash);
CREATE TABLE given_annotations (
    hash TEXT PRIMARY KEY REFERENCES images ON DELETE CASCADE,
    phrases TEXT NOT NULL -- a JSON list
);
CREATE TABLE reviews (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    attraction_id INTEGER NOT NULL REFERENCES attractions ON DELETE CASCADE,
    key TEXT NOT NULL,
    file TEXT NOT NULL,
    rating REAL, date TEXT, visitor TEXT, origin TEXT, language TEXT, trip_type TEXT,
    external_id TEXT, link TEXT,
    photo_links TEXT NOT NULL, -- a JSON list
    title TEXT,
    text TEXT NOT NULL,
    UNIQUE (attraction_id, key)
);
CREATE TABLE skipped (file TEXT NOT NULL, row INTEGER, reason TEXT NOT NULL);
CREATE INDEX skipped_by_file ON skipped (file);

-- Slow work, committed batch by batch so that a build resumes.
CREATE TABLE vectors (
    hash TEXT NOT NULL REFERENCES images ON DELETE CASCADE,
    model TEXT NOT NULL,
    vector BLOB NOT NULL, -- little-endian 16-bit floats
    PRIMARY KEY (hash, model)
);
CREATE TABLE pending_readings (
    review_id INTEGER PRIMARY KEY REFERENCES reviews ON DELETE CASCADE,
    reader TEXT NOT NULL,
    reading TEXT NOT NULL -- JSON
);

-- What a build computed, published in one transaction.
CREATE TABLE models (
    name TEXT PRIMARY KEY,
    attraction_id INTEGER REFERENCES attractions ON DELETE CASCADE,
    inputs TEXT NOT NULL, -- a digest of what it was made from
    info TEXT NOT NULL, -- JSON
    arrays BLOB NOT NULL -- NumPy's .npz, without pickles
);
CREATE TABLE categories ( -- never renumbered; one without photos is not shown
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    attraction_id INTEGER NOT NULL REFERENCES attractions ON DELETE CASCADE,
    name TEXT NOT NULL
);
CREATE TABLE placements (
    photo_id INTEGER PRIMARY KEY REFERENCES photos ON DELETE CASCADE,
    category_id INTEGER REFERENCES categories ON DELETE SET NULL,
    copy_of INTEGER, -- the photo that counts in its place
    late INTEGER NOT NULL, -- it came after the categories were discovered
    fit REAL NOT NULL, -- the lower, the more doubtful
    rank REAL NOT NULL, -- typical and varied examples come first
    x REAL NOT NULL,
    y REAL NOT NULL
);
CREATE INDEX placements_by_category ON placements (category_id);
CREATE TABLE descriptions (
    hash TEXT PRIMARY KEY REFERENCES images ON DELETE CASCADE,
    daylight TEXT NOT NULL,
    themes TEXT NOT NULL, -- joined by '; ', the main one first
    annotations TEXT NOT NULL, -- likewise
    topic_id INTEGER,
    topic_fit REAL
);
CREATE TABLE topics (id INTEGER PRIMARY KEY, name TEXT NOT NULL, words TEXT NOT NULL, x REAL, y REAL);
CREATE TABLE readings (
    review_id INTEGER PRIMARY KEY REFERENCES reviews ON DELETE CASCADE,
    reader TEXT NOT NULL,
    negative REAL NOT NULL, neutral REAL NOT NULL, positive REAL NOT NULL,
    sentiment TEXT
);
CREATE TABLE mentions ( -- start and stop count characters in the title, a line break and the text
    review_id INTEGER NOT NULL REFERENCES readings ON DELETE CASCADE,
    start INTEGER NOT NULL, stop INTEGER NOT NULL, aspect TEXT NOT NULL, polarity TEXT NOT NULL
);
CREATE INDEX mentions_by_review ON mentions (review_id);
CREATE TABLE feelings (
    review_id INTEGER NOT NULL REFERENCES readings ON DELETE CASCADE,
    word TEXT NOT NULL, polarity TEXT NOT NULL
);
CREATE INDEX feelings_by_review ON feelings (review_id);

-- What a person decided. No build writes here; the latest edit wins, and undoing deletes it.
CREATE TABLE edits (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    attraction_id INTEGER NOT NULL REFERENCES attractions ON DELETE CASCADE,
    summary TEXT NOT NULL
);
CREATE TABLE category_edits (
    edit_id INTEGER NOT NULL REFERENCES edits ON DELETE CASCADE,
    category_id INTEGER NOT NULL REFERENCES categories ON DELETE CASCADE,
    name TEXT, hidden INTEGER, merged_into INTEGER
);
CREATE TABLE photo_edits (
    edit_id INTEGER NOT NULL REFERENCES edits ON DELETE CASCADE,
    photo_id INTEGER NOT NULL REFERENCES photos ON DELETE CASCADE,
    category_id INTEGER REFERENCES categories ON DELETE CASCADE,
    PRIMARY KEY (photo_id, edit_id)
);
