-- The word index. It is derived from notes and passages and can be rebuilt.
-- Shelves and terms are stored as 64-bit hashes, so these tables hold no words.

CREATE TABLE index_shelves (
    shelf      INTEGER PRIMARY KEY,
    entries    INTEGER NOT NULL,
    words      INTEGER NOT NULL, -- the summed length of the entries
    last_block INTEGER NOT NULL
);

-- One row lists the entries that hold a term, among 16,384 consecutive numbers.
CREATE TABLE index_postings (
    shelf   INTEGER NOT NULL,
    term    INTEGER NOT NULL,
    block   INTEGER NOT NULL,
    entries INTEGER NOT NULL,
    data    BLOB    NOT NULL,
    PRIMARY KEY (shelf, term, block)
);
