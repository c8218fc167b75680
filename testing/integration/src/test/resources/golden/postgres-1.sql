CREATE SCHEMA golden;
CREATE TABLE golden.millrace_records_v1 (
    container text COLLATE "C" NOT NULL,
    name text COLLATE "C" NOT NULL,
    metadata text[] NOT NULL,
    body bytea NOT NULL,
    version text NOT NULL,
    modified timestamptz NOT NULL,
    PRIMARY KEY (container, name));
INSERT INTO golden.millrace_records_v1 VALUES ('millrace', 'a/b', '{offset,7,ownerid,""}', '\x00ff', 'v1', '2027-01-02T00:00:00Z');
