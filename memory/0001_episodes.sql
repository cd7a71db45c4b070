-- One row for each remembered run. Its routes are in `body`.
CREATE TABLE episodes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    app TEXT NOT NULL,
    task TEXT NOT NULL,
    done INTEGER NOT NULL,
    has_routes INTEGER NOT NULL,
    learned TEXT NOT NULL,
    -- Counts up at each use, so that the lowest is the first to be evicted.
    used INTEGER NOT NULL,
    bytes INTEGER NOT NULL,
    body TEXT NOT NULL,
    UNIQUE (app, task, done)
);
CREATE INDEX episodes_by_use ON episodes (used, bytes);
CREATE INDEX episodes_by_app ON episodes (app, has_routes, used);

-- One row for each step worth repeating, found by the wording of its intent.
CREATE TABLE moves (
    id INTEGER PRIMARY KEY,
    episode INTEGER NOT NULL REFERENCES episodes ON DELETE CASCADE,
    app TEXT NOT NULL,
    wording TEXT NOT NULL,
    body TEXT NOT NULL
);
CREATE INDEX moves_by_wording ON moves (app, wording, episode);
CREATE INDEX moves_by_app ON moves (app, id);
CREATE INDEX moves_by_episode ON moves (episode);
