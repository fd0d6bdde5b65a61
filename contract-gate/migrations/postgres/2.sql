-- Each filter of a listing gets an index in the order of its pages. The rows stay as they are: what
-- format 2 adds to a body is optional.
DROP INDEX contract_gate_records_by_state;
DROP INDEX contract_gate_records_by_deadline;
CREATE INDEX contract_gate_records_by_contract ON contract_gate_records (contract, number);
CREATE INDEX contract_gate_records_by_state ON contract_gate_records (state, number, deadline);
CREATE INDEX contract_gate_records_by_both ON contract_gate_records (contract, state, number, deadline);
CREATE INDEX contract_gate_records_by_deadline ON contract_gate_records (state, deadline, number, contract)
    WHERE deadline IS NOT NULL;
