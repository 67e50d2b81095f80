-- The index. It is derived from notes and passages and can be rebuilt.
-- Shelves, terms and models are referred to by 64-bit hashes, so these tables hold no words of any text.

CREATE TABLE index_shelves (
    shelf    INTEGER PRIMARY KEY,
    name     TEXT    NOT NULL,
    entries  INTEGER NOT NULL,
    words    INTEGER NOT NULL, -- the summed length of the entries
    last_num INTEGER NOT NULL
);

-- One row lists the entries that hold a term, among 16,384 consecutive numbers.
CREATE TABLE index_postings (
    shelf   INTEGER NOT NULL,
    term    INTEGER NOT NULL,
    block   INTEGER NOT NULL,
    entries INTEGER NOT NULL,
    data    BLOB    NOT NULL,
    PRIMARY KEY (shelf, term, block)
) WITHOUT ROWID;

CREATE TABLE index_models (
    model    INTEGER PRIMARY KEY,
    baseline REAL    NOT NULL -- the cosine that it gives to unrelated texts
);

-- An entry's vector: a float32 scale, then a signed byte for each dimension.
CREATE TABLE index_vectors (
    shelf INTEGER NOT NULL,
    num   INTEGER NOT NULL,
    model INTEGER NOT NULL,
    data  BLOB    NOT NULL,
    PRIMARY KEY (shelf, num, model)
);

-- One row holds the sign bits of the vectors among 1,024 consecutive numbers.
CREATE TABLE index_sketches (
    shelf   INTEGER NOT NULL,
    model   INTEGER NOT NULL,
    sheaf   INTEGER NOT NULL,
    entries INTEGER NOT NULL,
    data    BLOB    NOT NULL,
    PRIMARY KEY (shelf, model, sheaf)
);
