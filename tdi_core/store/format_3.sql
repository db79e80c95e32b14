-- A merged attraction keeps its row, its names and its placements, so that the merge can be undone.
ALTER TABLE attractions ADD COLUMN group_name TEXT NOT NULL DEFAULT 'ours';
ALTER TABLE attractions ADD COLUMN merged_into INTEGER REFERENCES attractions ON DELETE CASCADE;
ALTER TABLE attractions ADD COLUMN merge TEXT; -- JSON: what it brought to that one

-- One use of a file or folder.
CREATE TABLE imports (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    date TEXT, -- unknown for rows from before format 3
    path TEXT NOT NULL,
    options TEXT NOT NULL DEFAULT '{}', -- JSON
    platform TEXT,
    counts TEXT NOT NULL DEFAULT '{}', -- JSON, as they were at the time
    groups_before TEXT NOT NULL DEFAULT '{}', -- JSON, by attraction id
    synthetic INTEGER NOT NULL DEFAULT 0 -- it is the bundled sample
);
-- A table, or a folder of photos. A table is replaced while a later import has the same content.
CREATE TABLE parts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    import_id INTEGER NOT NULL REFERENCES imports ON DELETE CASCADE,
    content TEXT, -- a table's hash
    layout TEXT, -- the hash of its headers
    columns TEXT NOT NULL DEFAULT '{}', -- JSON: the headers that a person chose, by field
    names TEXT NOT NULL DEFAULT '{}' -- JSON: the attraction id that they chose for a name in the table
);

-- What a part said of a photo or review. The rows of `photos` and `reviews` follow from these: see ledger.py.
CREATE TABLE photo_versions (
    item_id INTEGER NOT NULL,
    part_id INTEGER NOT NULL REFERENCES parts,
    attraction_id INTEGER, -- as imported, before any merge
    differs TEXT, -- JSON: where it is not what the row holds
    hash TEXT NOT NULL,
    PRIMARY KEY (item_id, part_id)
) WITHOUT ROWID;
CREATE TABLE review_versions (
    item_id INTEGER NOT NULL,
    part_id INTEGER NOT NULL REFERENCES parts,
    attraction_id INTEGER NOT NULL,
    differs TEXT,
    words INTEGER NOT NULL, id_mark INTEGER, link_mark INTEGER, -- hashes by which it is known again
    PRIMARY KEY (item_id, part_id)
) WITHOUT ROWID;
CREATE INDEX photo_versions_by_part ON photo_versions (part_id);
CREATE INDEX photo_versions_by_hash ON photo_versions (hash);
CREATE INDEX review_versions_by_part ON review_versions (part_id);

ALTER TABLE photos ADD COLUMN platform TEXT;
ALTER TABLE photos ADD COLUMN labels TEXT; -- a JSON list of the user's own annotations
UPDATE photos SET labels = (SELECT phrases FROM given_annotations WHERE hash = photos.hash)
WHERE hash IN (SELECT hash FROM given_annotations);
DROP TABLE given_annotations;
CREATE VIEW given_annotations AS SELECT hash, max(labels) AS phrases FROM photos WHERE labels NOT NULL GROUP BY 1;
CREATE INDEX photos_with_review ON photos (review) WHERE review NOT NULL;

CREATE TABLE new_reviews (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    attraction_id INTEGER NOT NULL REFERENCES attractions ON DELETE CASCADE,
    file TEXT NOT NULL,
    rating REAL, date TEXT, visitor TEXT, origin TEXT, language TEXT, trip_type TEXT, platform TEXT,
    external_id TEXT, link TEXT,
    photo_links TEXT, -- a JSON list
    title TEXT,
    text TEXT NOT NULL,
    translation TEXT
);
INSERT INTO new_reviews SELECT id, attraction_id, file, rating, date, visitor, origin, language, trip_type,
    NULL, external_id, link, nullif(photo_links, '[]'), title, text, NULL FROM reviews;
DROP TABLE reviews;
ALTER TABLE new_reviews RENAME TO reviews;
CREATE INDEX reviews_by_attraction ON reviews (attraction_id);

-- A photo that leaves an attraction finds its place there again if it comes back.
CREATE TABLE new_placements (
    photo_id INTEGER NOT NULL,
    attraction_id INTEGER NOT NULL REFERENCES attractions ON DELETE CASCADE,
    category_id INTEGER REFERENCES categories ON DELETE SET NULL,
    copy_of INTEGER, -- the photo that counts in its place
    late INTEGER NOT NULL, -- it came after the categories were discovered
    fit REAL NOT NULL, -- the lower, the more doubtful
    rank REAL NOT NULL, -- typical and varied examples come first
    x REAL NOT NULL,
    y REAL NOT NULL,
    PRIMARY KEY (photo_id, attraction_id)
) WITHOUT ROWID;
INSERT INTO new_placements SELECT photo_id, attraction_id, category_id, copy_of, late, fit, rank, x, y
FROM placements JOIN photos ON id = photo_id;
DROP TABLE placements;
ALTER TABLE new_placements RENAME TO placements;
CREATE INDEX placements_by_category ON placements (category_id);

-- A move holds for the photo's content, within the edit's attraction.
CREATE TABLE new_photo_edits (
    edit_id INTEGER NOT NULL REFERENCES edits ON DELETE CASCADE,
    hash TEXT NOT NULL,
    category_id INTEGER REFERENCES categories ON DELETE CASCADE,
    PRIMARY KEY (edit_id, hash)
);
INSERT OR IGNORE INTO new_photo_edits SELECT edit_id, hash, category_id
FROM photo_edits JOIN photos ON id = photo_id;
DROP TABLE photo_edits;
ALTER TABLE new_photo_edits RENAME TO photo_edits;

ALTER TABLE skipped ADD COLUMN import_id INTEGER REFERENCES imports ON DELETE CASCADE;
ALTER TABLE skipped ADD COLUMN location TEXT; -- the file's full path
ALTER TABLE skipped ADD COLUMN place TEXT; -- the key of the attraction that it was meant for
