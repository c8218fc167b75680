-- For functions that are @ExactlyOnce and @Transactional.
CREATE TABLE IF NOT EXISTS millrace_owners_v1 (
    partition text COLLATE "C" PRIMARY KEY,
    owner text NOT NULL);
CREATE TABLE IF NOT EXISTS millrace_receipts_v1 (
    partition text COLLATE "C" NOT NULL,
    owner text COLLATE "C" NOT NULL,
    number bigint NOT NULL,
    receipt bytea,
    PRIMARY KEY (partition, owner, number));
