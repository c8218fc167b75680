-- For millrace.storage=jdbc:postgresql://...
CREATE TABLE IF NOT EXISTS millrace_records_v1 (
    container text COLLATE "C" NOT NULL,
    name text COLLATE "C" NOT NULL,
    metadata text[] NOT NULL,
    body bytea NOT NULL,
    version text NOT NULL,
    modified timestamptz NOT NULL,
    PRIMARY KEY (container, name));
