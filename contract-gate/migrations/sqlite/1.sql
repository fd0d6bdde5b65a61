-- Bodies are JSON, in which a NUL is escaped. Times are microseconds since 1970.
CREATE TABLE contract_gate_records (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    contract TEXT NOT NULL,
    state TEXT NOT NULL,
    revision BIGINT NOT NULL,
    deadline BIGINT,
    changed BIGINT NOT NULL,
    body TEXT NOT NULL
);
CREATE INDEX contract_gate_records_by_state ON contract_gate_records (contract, state, number);
CREATE INDEX contract_gate_records_by_deadline ON contract_gate_records (deadline) WHERE deadline IS NOT NULL;

CREATE TABLE contract_gate_audit (
    id TEXT NOT NULL REFERENCES contract_gate_records (id) ON DELETE CASCADE,
    revision BIGINT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (id, revision)
);
